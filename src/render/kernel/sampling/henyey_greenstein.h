#pragma once

#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// The density of Henyey and Greenstein's phase function. +Z is the way in which the ray was going, and `g` is the mean
/// cosine of the deflection.
TWINRAY_HD float henyey_greenstein(float g, Vec3 onward) {
  const float distance_squared = length_squared(onward - Vec3(0, 0, g));
  return (1 - square(g)) * (inv_pi / 4) / (distance_squared * sqrt(distance_squared));
}

TWINRAY_HD Vec3 sample_henyey_greenstein(float g, Vec2 random) {
  // The inverse of the distribution, as 1 - cosine, in a form that holds at a g of 0 too.
  const float versine = 2 * square(1 - g) * random.x * (1 + g - g * random.x) / square(1 + g - 2 * g * random.x);
  return {on_circle(safe_sqrt(versine * (2 - versine)), random.y), 1 - versine};
}

}  // namespace twinray::kernel
