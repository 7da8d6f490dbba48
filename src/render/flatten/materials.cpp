#include "render/flatten/materials.h"

namespace twinray {
namespace {

using Kind = kernel::Material::Kind;

void convert(const Diffuse& diffuse, kernel::Material& flat) {
  flat.kind = Kind::diffuse;
  flat.diffuse = {.albedo = diffuse.color};
}

void convert(const Conductor& conductor, kernel::Material& flat) {
  flat.kind = Kind::mirror;
  flat.mirror = {.head_on_reflectance = conductor.color};
}

void convert(const Dielectric& dielectric, kernel::Material& flat) {
  flat.kind = Kind::glass;
  flat.glass = {.tint = dielectric.color, .ior = dielectric.ior};
}

}  // namespace

kernel::Material flatten_material(const Material& material) {
  kernel::Material flat{.emission = material.emission};
  std::visit([&](const auto& scatterer) { convert(scatterer, flat); }, material.scatterer);
  return flat;
}

std::vector<kernel::Material> flatten_materials(const Scene& scene) {
  std::vector flat{flatten_material({})};
  for (const Material& material : scene.materials()) flat.push_back(flatten_material(material));
  return flat;
}

}  // namespace twinray
