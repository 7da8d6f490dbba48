#pragma once

#include "scene/io/formats/gltf/deformable_mesh.h"

// These functions wrap a file's animation in the Animation objects that a scene keeps. A motion is null if there is
// nothing to animate.

namespace twinray::io::gltf {

using SharedRig = std::shared_ptr<const Rig>;

SharedAnimation<Transform> motion_of_node(const SharedRig& rig, uint32_t node);
/// `lens` may be null.
SharedAnimation<Camera> motion_of_camera(const SharedRig& rig, uint32_t node, const Affine& scene_from_file,
                                         SharedAnimation<Camera> lens);

/// Whether morphing or skinning changes the mesh over time. `node` gives the mesh its morph weights.
bool deforms(const DeformableMesh& deformable, const Rig& rig, uint32_t node);
SharedDeformation deformation_of(DeformableMesh deformable, const SharedRig& rig, uint32_t node);

}  // namespace twinray::io::gltf
