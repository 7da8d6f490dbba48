#pragma once

#include <vector>

#include "render/flatten/shading/texture_store.h"
#include "scene/graph/scene.h"

namespace twinray {

/// The table starts with the material of shapes that name none.
inline uint32_t material_index(std::optional<MaterialId> material) {
  return material ? static_cast<uint32_t>(*material) + 1 : 0;
}

/// What a scene's materials ask of the rest.
struct MaterialNeeds {
  kernel::KernelFeatures features = kernel::KernelFeatures::basic;
  kernel::HitFilterKind camera_ray_filter = kernel::HitFilterKind::accept_all;
  kernel::HitFilterKind other_ray_filter = kernel::HitFilterKind::accept_all;
  bool null_surfaces = false;
  std::vector<bool> tangents;  ///< By index in the table.
};

/// Sets the materials, the volumes and the albedo table, and adds the textures. Throws InputError past a limit.
MaterialNeeds flatten_materials(const Scene& scene, TextureStore& textures, FlatArrays& arrays);

}  // namespace twinray
