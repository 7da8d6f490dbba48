#include "scene/io/staging/own_light.h"

#include <algorithm>

#include "scene/query/placement.h"

namespace twinray::io {
namespace {

/// Estimates a shape's area in world space, from at most 256 of its triangles.
double area_of(const PlacedShape& shape) {
  const double scale = portable::exp(portable::log(abs(shape.world_from_shape.determinant())) * 2 / 3);
  if (shape.mesh == nullptr) return scale * shape.analytic->area;
  const Mesh& mesh = **shape.mesh;
  constexpr uint32_t max_samples = 256;
  const uint32_t step = mesh.triangle_count() / max_samples + 1;
  double area = 0;
  for (uint32_t index = 0; index < mesh.triangle_count(); index += step) {
    if (const Triangle face = mesh.triangle(index); face.is_usable()) area += length(face.area_normal()) / 2;
  }
  return scale * area * step;
}

/// Estimates a texture's mean brightness from a few thousand texels. It is 1 for anything but an 8-bit image.
double mean_of(const Boxed<Texture>& texture) {
  if (!texture || !texture->image || texture->image->texels().depth != TexelDepth::byte) return 1;
  const Texels& texels = texture->image->texels();
  const size_t step = (texels.bytes.size() / texels.channels / 4096 | 1) * texels.channels;
  double total = 0;
  double count = 0;
  for (size_t first = 0; first < texels.bytes.size(); first += step, ++count) {
    total += square(*std::max_element(&texels.bytes[first], &texels.bytes[first] + min(texels.channels, 3U)) / 255.0);
  }
  return total / count;
}

}  // namespace

OwnLight own_light_of(const Scene& scene, const Placements& placements) {
  if (!placements.lights.empty()) return OwnLight::lights;
  const auto emission_of = [&](const PlacedShape& shape) {
    if (!shape.material || !shape.is_drawn()) return 0.0;
    const Material& material = scene.material(*shape.material);
    if (!scene.gives_light(*shape.material)) return 0.0;
    const bool is_textured = material.emission.texture.has_value();
    const float brightest = max_component(material.emission.value);
    return brightest <= (is_textured ? 1.0f : 0.0f) ? 0 : brightest * mean_of(material.emission.texture);
  };
  if (std::ranges::none_of(placements.shapes, [&](const auto& shape) { return emission_of(shape) > 0; }))
    return OwnLight::none;

  if (!scene.camera.is_automatic()) return OwnLight::emission;

  double area = 0;
  double power = 0;
  for (const PlacedShape& shape : placements.shapes) {
    const double shape_area = shape.is_drawn() ? area_of(shape) : 0;
    area += shape_area;
    power += shape_area * emission_of(shape);
  }
  constexpr double min_mean_radiance = 0.1;
  return power > min_mean_radiance * area ? OwnLight::emission : OwnLight::none;
}

}  // namespace twinray::io
