#include "scene/io/staging/studio.h"

#include "base/image/codecs.h"

namespace twinray::io {
namespace {

/// A rectangular light in the environment map. Its angles are in degrees, and the azimuth runs from +Z towards +X.
struct SoftBox {
  float azimuth, elevation, half_width, half_height;
  float radiance;
};

constexpr std::array soft_boxes{SoftBox{325, 40, 22, 15, 7},    // The key light.
                                SoftBox{85, 22, 12, 20, 1.4f},  // The fill light.
                                SoftBox{205, 58, 35, 9, 4}};    // The rim light, from behind and above.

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

SharedImage bake_studio() {
  Image image(256, 128);
  for (uint32_t y = 0; y < image.height(); ++y) {
    for (uint32_t x = 0; x < image.width(); ++x) {
      const Vec2 uv = (Vec2(x, y) + 0.5f) / Vec2(image.width(), image.height());
      image.at(x, y) = Rgb(radiance_towards(360 - 360 * uv.x, 90 - 180 * uv.y));
    }
  }
  return std::make_shared<const TextureImage>("studio.pfm", codecs::encode_pfm(image));
}

}  // namespace

Environment studio() {
  static const SharedImage image = bake_studio();
  return {.image = image};
}

}  // namespace twinray::io
