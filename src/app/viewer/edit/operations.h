#pragma once

#include "scene/graph/node_path.h"

// The edits that are more than a new value for a field. They throw InputError as Scene's own functions do.

namespace twinray::viewer {

/// One node for each kind of shape and light that has a field list.
std::vector<Node> node_templates();

/// Adds the node under the root, with a name that no other has. A shape is scaled to a round number near `size`.
NodePath add_at(Scene& scene, Node node, DVec3 position, double size);

/// Copies a node and its children to just after it. Meshes, materials and prototypes stay shared. For the top of a
/// prototype, this and remove() act on the node that instances it.
NodePath duplicate(Scene& scene, NodePath path);
void remove(Scene& scene, NodePath path);

/// Gives the node a copy of the material that it shows, to be edited without changing any other.
void give_own_material(Scene& scene, const NodePath& path);

/// Adds to the scene's cameras, and returns the index.
size_t add_camera(Scene& scene, const Camera& camera);

/// Changes one of the named cameras, or the one that renders. Where that is the named one, as after "camera": "wide",
/// they stay one camera.
void set_camera(Scene& scene, std::optional<size_t> named, const Camera& camera);

/// Gives automatic cameras their places. They would otherwise follow every edit that changes the scene's bounds.
void settle_cameras(Scene& scene);

/// Throws if a value that is animated has been edited, since the next change of time would undo that.
void check_animation(const Scene& scene);

/// The transform of the node at the path after a move by `offset` in the world. It keeps its form.
Transform moved(const Scene& scene, const NodePath& path, DVec3 offset);

/// The same transform but for rounding, unless the matrix shears or flattens.
std::optional<Pose> pose_of(const glm::mat4& matrix);

}  // namespace twinray::viewer
