#include "scene/io/studio.h"

#include <algorithm>

#include "base/image/codecs.h"
#include "scene/placement.h"

namespace twinray::io {
namespace {

/// In degrees. The azimuth runs from +Z towards +X.
struct SoftBox {
  float azimuth, elevation, half_width, half_height;
  float radiance;
};

constexpr std::array soft_boxes{SoftBox{325, 40, 22, 15, 7},    // The key.
                                SoftBox{85, 22, 12, 20, 1.4f},  // The fill.
                                SoftBox{205, 58, 35, 9, 4}};    // The rim, from behind and above the view.

float smooth_step(float x) {
  x = clamp(x, 0.0f, 1.0f);
  return x * x * (3 - 2 * x);
}

float radiance_towards(float azimuth, float elevation) {
  float radiance = 0.17f + 0.2f * smooth_step((elevation + 50) / 80);
  for (const SoftBox& box : soft_boxes) {
    constexpr float blur = 8;
    const float sideways = abs(azimuth - box.azimuth);
    radiance += box.radiance * smooth_step((box.half_width - min(sideways, 360 - sideways)) / blur + 0.5f) *
                smooth_step((box.half_height - abs(elevation - box.elevation)) / blur + 0.5f);
  }
  return radiance;
}

double area_of(const PlacedShape& shape) {
  const double scale = portable::exp(portable::log(abs(shape.world_from_shape.determinant())) * 2 / 3);
  if (shape.mesh == nullptr) return scale * pi * (shape.is_disk ? 1 : 4);
  const Mesh& mesh = **shape.mesh;
  constexpr uint32_t most_samples = 256;
  const uint32_t step = mesh.triangle_count() / most_samples + 1;
  double area = 0;
  for (uint32_t index = 0; index < mesh.triangle_count(); index += step) {
    if (const Triangle face = mesh.triangle(index); face.is_usable()) area += length(face.area_normal()) / 2;
  }
  return scale * area * step;
}

/// Roughly, over a few thousand texels.
double mean_of(const std::optional<Texture>& texture) {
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

Environment studio() {
  Image image(256, 128);
  for (uint32_t y = 0; y < image.height(); ++y) {
    for (uint32_t x = 0; x < image.width(); ++x) {
      const Vec2 uv = (Vec2(x, y) + 0.5f) / Vec2(image.width(), image.height());
      image.at(x, y) = Rgb(radiance_towards(360 - 360 * uv.x, 90 - 180 * uv.y));
    }
  }
  return {.image = std::make_shared<const TextureImage>("studio.pfm", codecs::encode_pfm(image))};
}

OwnLight own_light_of(const Scene& scene, bool may_be_unlit) {
  const Placements placements = place(scene);
  if (!placements.lights.empty()) return OwnLight::lamps;
  const auto emission_of = [&](const PlacedShape& shape) {
    if (!shape.material || !shape.is_drawn()) return 0.0;
    const Material& material = scene.material(*shape.material);
    const auto* matte = std::get_if<Diffuse>(&material.scatterer);
    const bool is_picture =
        material.emission.texture || (may_be_unlit && matte != nullptr && matte->color.is_always(Rgb(0)));
    const float brightest = max_component(material.emission.value);
    return brightest <= (is_picture ? 1.0f : 0.0f) ? 0 : brightest * mean_of(material.emission.texture);
  };
  if (std::ranges::none_of(placements.shapes, [&](const auto& shape) { return emission_of(shape) > 0; }))
    return OwnLight::none;

  if (!scene.camera.is_automatic()) return OwnLight::glow;

  double area = 0;
  double power = 0;
  for (const PlacedShape& shape : placements.shapes) {
    const double own_area = shape.is_drawn() ? area_of(shape) : 0;
    area += own_area;
    power += own_area * emission_of(shape);
  }
  constexpr double least_mean_radiance = 0.1;
  return power > least_mean_radiance * area ? OwnLight::glow : OwnLight::none;
}

}  // namespace twinray::io
