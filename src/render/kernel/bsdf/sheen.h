#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// The sheen lobe for cloth, as glTF defines it: the "Charlie" distribution of Estevez and Kulla, with Ashikhmin's
/// visibility term.
struct Sheen {
  Vec3 to_viewer;
  float roughness;
  Rgb color;
  float albedo = 1;  ///< An estimate, used only to choose among lobes.

  TWINRAY_HD float importance() const { return albedo; }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    if (!(to_light.z > 0)) return {};
    const float sharpness = 1 / square(max(roughness, 0.1f));
    const Vec3 normal = normalize(to_viewer + to_light);
    const float sine_squared = fma(normal.x, normal.x, square(normal.y));
    const float density = (2 + sharpness) * (inv_pi / 2) * portable::exp(sharpness / 2 * portable::log(sine_squared));
    const float visibility = 1 / (4 * (to_light.z + to_viewer.z - to_light.z * to_viewer.z));
    return {color * (density * visibility * to_light.z), inv_pi / 2};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
    return BsdfSample::towards(Cone{1}.sample(random));
  }
};

}  // namespace twinray::kernel
