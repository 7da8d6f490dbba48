#pragma once

#include <vector>

#include "render/flatten/shading/texture_store.h"
#include "scene/graph/scene.h"

namespace twinray {

/// Returns a material's index in the flat table. Index 0 is the default material, for shapes that name none.
inline uint32_t material_index(std::optional<MaterialId> material) {
  return material ? static_cast<uint32_t>(*material) + 1 : 0;
}

/// What a material requires of the meshes that have it.
struct MeshNeeds {
  bool tangents = false;
  bool graph_inputs = false;  ///< Their positions and named attributes.

  bool operator==(const MeshNeeds&) const = default;
};

/// What a scene's materials require of the kernels and of the geometry.
struct MaterialNeeds {
  kernel::KernelFeatures features = kernel::KernelFeatures::basic;
  kernel::HitFilterKind camera_ray_filter = kernel::HitFilterKind::accept_all;
  kernel::HitFilterKind other_ray_filter = kernel::HitFilterKind::accept_all;
  bool null_surfaces = false;
  std::vector<MeshNeeds> meshes;  ///< For each flat material.
  uint32_t subsurface_exit_material = 0;
  uint32_t volumes = 0;  ///< How many there are, without those that single objects have.
};

/// Sets the materials, the volumes and the albedo table, and adds the textures. Throws InputError past a limit.
MaterialNeeds flatten_materials(const Scene& scene, TextureStore& textures, FlatArrays& arrays);

}  // namespace twinray
