#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/sampling/warp.h"
#include "render/kernel/textures/texture.h"

namespace twinray::kernel {

/// The Lambertian reflection lobe.
struct Lambert {
  Rgb albedo;

  TWINRAY_HD float importance() const { return mean(albedo); }
  TWINRAY_HD Rgb diffuse(Vec3 to_light) const { return evaluate(to_light).value; }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    const float pdf = max(to_light.z, 0.0f) * inv_pi;
    return {.value = albedo * pdf, .pdf = pdf};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
    const Vec3 direction = sample_cosine_hemisphere(random);
    return {.direction = direction, .weight = albedo, .pdf = direction.z * inv_pi};
  }
};

/// The lobe that sends light under a surface, with a cosine distribution. It has no value in any direction, since that
/// light comes out elsewhere.
struct SubsurfaceEntry {
  float share;
  float albedo;  ///< An estimate, used only to choose among lobes.

  TWINRAY_HD float importance() const { return albedo; }
  TWINRAY_HD static BsdfEval evaluate(Vec3 /*to_light*/) { return {}; }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
    return {.direction = -sample_cosine_hemisphere(random), .weight = Rgb(share), .pdf = infinity, .goes_under = true};
  }
};

/// A matte surface.
struct Diffuse {
  static constexpr KernelFeatures features = KernelFeatures::basic;

  TexturedValue<Rgb> color;

  void list_textures(auto list) const { list(color); }

  template <typename Context>
  TWINRAY_HD Lambert at(const Context& context) const {
    return {context.fraction(color)};
  }
};

}  // namespace twinray::kernel
