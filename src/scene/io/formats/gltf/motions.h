#pragma once

#include "scene/io/formats/gltf/figure.h"

// A file's animation, in the forms that a scene keeps. A motion is null if there is nothing to animate.

namespace twinray::io::gltf {

using SharedRig = std::shared_ptr<const Rig>;

SharedAnimation<Transform> motion_of_node(const SharedRig& rig, uint32_t node);
SharedAnimation<Camera> motion_of_camera(const SharedRig& rig, uint32_t node, const Affine& scene_from_file);

/// `node` gives the figure its weights.
bool deforms(const Figure& figure, const Rig& rig, uint32_t node);
SharedAnimation<SharedMesh> deformation_of(Figure figure, const SharedRig& rig, uint32_t node);

}  // namespace twinray::io::gltf
