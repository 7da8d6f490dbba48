#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// A linearly transformed cosine (LTC) distribution (Heitz et al., 2016), fitted to the sheen lobe for sampling it. It
/// is the cosine distribution with its slopes, XY over Z, stretched and then shifted.
struct SheenWarp {
  float stretch = 1;
  Vec2 shift{0};

  TWINRAY_HD Vec3 sample(Vec2 random) const {
    const Vec3 cosine = sample_cosine_hemisphere(random);
    return normalize({Vec2(cosine) * stretch + shift * cosine.z, cosine.z});
  }

  TWINRAY_HD float pdf(Vec3 direction) const {
    const Vec3 original((Vec2(direction) - shift * direction.z) * (1 / stretch), direction.z);
    return direction.z * inv_pi / square(stretch * length_squared(original));
  }
};

/// The sheen lobe for cloth, as glTF defines it: the "Charlie" distribution of Estevez and Kulla, with Ashikhmin's
/// visibility term.
struct Sheen {
  Vec3 to_viewer;
  float roughness;
  Rgb color;
  float albedo = 1;  ///< An estimate, used only to choose among lobes.

  SheenWarp warp{};

  TWINRAY_HD float importance() const { return albedo; }
  TWINRAY_HD Rgb diffuse(Vec3 to_light) const { return evaluate(to_light).value; }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    if (!(to_light.z > 0)) return {};
    const float sharpness = 1 / square(max(roughness, 0.1f));
    const Vec3 normal = normalize(to_viewer + to_light);
    const float sine_squared = fma(normal.x, normal.x, square(normal.y));
    const float density = (2 + sharpness) * (inv_pi / 2) * portable::exp(sharpness / 2 * portable::log(sine_squared));
    const float visibility = 1 / (4 * (to_light.z + to_viewer.z - to_light.z * to_viewer.z));
    return {color * (density * visibility * to_light.z), warp.pdf(to_light)};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
    return BsdfSample::towards(warp.sample(random));
  }
};

}  // namespace twinray::kernel
