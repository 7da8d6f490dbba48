#pragma once

#include <vector>

#include "render/kernel/materials/material.h"
#include "scene/scene.h"

namespace twinray {

/// The table starts with the material of shapes that name none.
inline uint32_t material_index(std::optional<MaterialId> material) {
  return material ? static_cast<uint32_t>(*material) + 1 : 0;
}

kernel::Material flatten_material(const Material& material);

std::vector<kernel::Material> flatten_materials(const Scene& scene);

}  // namespace twinray
