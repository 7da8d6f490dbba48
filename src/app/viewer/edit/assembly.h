#pragma once

#include "scene/graph/node_path.h"

// Edits that arrange nodes. They throw InputError, and those that move a node in the graph return its new path.

namespace twinray::viewer {

/// Returns the transform of the node at the path after a further transform in world space. A pose stays a pose, unless
/// it would have to shear. Of the Euler angles that are equivalent, it gets those that are nearest to its own plus
/// `turn`, which is the change's axis times its degrees.
Transform transformed(const Scene& scene, const NodePath& path, const Affine& change, DVec3 turn = DVec3(0));

/// Transforms the point that a node's light looks at, if there is one.
void move_target(Node& node, const Affine& change);

/// Makes a node the last child of another, or with an empty `parent` of the root. It keeps its place in the world.
NodePath reparent(Scene& scene, const NodePath& path, const NodePath& parent);

/// Puts a new, empty node in the place of the first of these, which all become its children. Returns its path.
NodePath group(Scene& scene, const std::vector<NodePath>& paths);

/// Replaces a node that only has children by those, which keep their places and what they inherited.
void ungroup(Scene& scene, const NodePath& path);

/// Gives a node copies of the prototypes and the materials at and below it, so that editing those changes nothing else.
/// The meshes and the images stay shared.
void make_unique(Scene& scene, const NodePath& path);

/// Moves a node up or down until its lowest point is at a height of 0.
void drop_to_ground(Scene& scene, const NodePath& path);

/// Puts the scene on white with a contact shadow, as --studio does. An earlier floor is replaced by one that fits.
void put_in_studio(Scene& scene);

/// Adds an area light above and to the left of a view's direction. It is aimed at the subject, and gives that an
/// irradiance of about 3.
NodePath add_softbox(Scene& scene, const Bounds& subject, const View& view);

}  // namespace twinray::viewer
