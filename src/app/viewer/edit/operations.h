#pragma once

#include "scene/graph/node_path.h"

// Scene edits that do more than set a field. They throw InputError as Scene's own functions do.

namespace twinray::viewer {

/// Returns the nodes of the Add menu: a curve, some points, and each kind of shape and light that has a field list.
std::vector<Node> node_templates();

/// Adds the node under the root, with a name that no other has. A shape is scaled to a round number near `size`.
NodePath add_at(Scene& scene, Node node, DVec3 position, double size);

/// Copies a node and its children to just after it. Meshes, materials and prototypes stay shared. Given the root of a
/// prototype, it copies the node that instances it.
NodePath duplicate(Scene& scene, NodePath path);

/// Removes a node from its parent. Given the root of a prototype, it removes the node that instances it.
void remove(Scene& scene, NodePath path);

std::string unused_node_name(const Scene& scene, const std::string& name);

/// Adds a material that belongs to no file, with a name that no other has.
MaterialId add_copy_of(Scene& scene, Material material);

/// Gives the node a copy of the material that it shows, to be edited without changing any other.
void give_own_material(Scene& scene, const NodePath& path);

/// Adds a named camera to the scene, and returns its index.
size_t add_camera(Scene& scene, const Camera& camera);

/// Sets the named camera at index `named`, or the render camera if there is no index. If the scene renders through a
/// named camera, as after "camera": "wide", both are set, so that they stay equal. A value that has keys gets one more.
void set_camera(Scene& scene, std::optional<size_t> named, Camera camera);

/// Gives a fixed position to each camera that frames the scene automatically. It would otherwise move after every edit
/// that changes the scene's bounds.
void fix_automatic_cameras(Scene& scene);

/// Returns the transform of the node at the path after a world-space move by `offset`. A pose stays a pose, and a
/// matrix a matrix.
Transform translated_transform(const Scene& scene, const NodePath& path, DVec3 offset);

/// Decomposes a matrix into translation, rotation and scale. Returns nothing if the matrix shears or is singular.
std::optional<Pose> pose_of(const glm::mat4& matrix);

}  // namespace twinray::viewer
