#pragma once

#include "scene/graph/scene.h"
#include "scene/io/common/warnings.h"
#include "scene/io/formats/gltf/item.h"

// Cameras and punctual lights. Both look along their node's -Z.

namespace twinray::io::gltf {

struct Lens {
  Camera camera;
  std::optional<float> aspect;  ///< Width over height.
};

Lens read_camera(const Item& camera, const Affine& world_from_node);

/// The camera, standing and aimed as a node is.
Camera placed(Camera camera, const Affine& world_from_node);

/// In the file's units: candela, and lux for a sun.
Light read_light(const Item& light, Warnings& warnings);

}  // namespace twinray::io::gltf
