#pragma once

#include "scene/graph/scene.h"
#include "scene/io/common/warnings.h"
#include "scene/io/formats/gltf/item.h"

// These functions read glTF's cameras and punctual lights. Both look along their node's -Z.

namespace twinray::io::gltf {

struct CameraAndAspect {
  Camera camera;
  std::optional<float> aspect;  ///< The width over the height, if the file gives it.
};

CameraAndAspect read_camera(const Item& camera, const Affine& world_from_node);

/// Returns the camera with the position and orientation of a node.
Camera with_node_transform(Camera camera, const Affine& world_from_node);

/// Reads a light in the file's units, which are candela, and lux for a directional light.
Light read_light(const Item& light, Warnings& warnings);

}  // namespace twinray::io::gltf
