#pragma once

#include "render/kernel/lights/light_query.h"
#include "render/kernel/textures/texture.h"

namespace twinray::kernel {

/// The radiance of the environment at a point of its image.
TWINRAY_HD_SHARED Rgb environment_at(const SceneView& scene, Vec2 uv) {
  const ImageTexture image = scene.textures[scene.environment.texture].image;
  const Rgb texel = max(Rgb(image.at(uv, scene.texels, scene.srgb_to_linear)), Rgb(0));
  return multiply_add(texel, scene.environment.strength, scene.environment.color);
}

/// Stands for the environment map (an HDRI, or the baked sky) among the lights. Its data are `scene.environment`.
struct EnvironmentLight {
  static constexpr std::string_view name = "environment";
  static constexpr KernelFeatures features = KernelFeatures::general_lights;
  static constexpr bool is_infinite = true;

  uint32_t unused;  ///< A record must not be empty.

  static KernelFeatures features_in_use() { return features; }

  template <KernelFeatures compiled>
  TWINRAY_HD static LightSample sample(const SceneView& scene, const LightQuery<compiled>& query) {
    const Environment& map = scene.environment;
    LightSample sample =
        map.sample(scene.environment_cdf, map.bin_of(query.normal), query.from, query.random, query.choice);
    sample.weight *= environment_at(scene, Vec2(sample.coordinates));
    return sample;
  }

  TWINRAY_HD static void move(const SceneView& /*scene*/, uint32_t /*track*/, MotionTime /*time*/) {}
};

}  // namespace twinray::kernel
