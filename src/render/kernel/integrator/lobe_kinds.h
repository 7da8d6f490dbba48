#pragma once

#include "render/kernel/bsdf/material.h"

namespace twinray::kernel {

// Tells diffuse reflection from glossy, for the lighting passes and the limits on each kind of bounce.

/// The fraction of a reflection that is diffuse. It builds the BSDF a second time, so that only the renders which ask
/// for it pay.
template <typename Context>
TWINRAY_HD_SHARED Rgb diffuse_fraction(const Material& material, Context context, Vec3 direction) {
  return material.with_bsdf(context, [&](const auto& bsdf) {
    const Rgb part = diffuse_part_of(bsdf, direction);
    const Rgb whole = bsdf.evaluate(direction).value;
    const auto of = [&](int channel) { return whole[channel] > 0 ? min(part[channel] / whole[channel], 1.0f) : 0.0f; };
    return Rgb(of(0), of(1), of(2));
  });
}

/// The kind of a reflection. It is diffuse with the diffuse lobes' share of its value as the probability, and so does
/// not depend on how the direction was sampled.
template <typename Context>
TWINRAY_HD BounceKind kind_of_reflection(const Material& material, const Context& context, const BsdfSample& scattered,
                                         float random) {
  if (scattered.pdf == infinity) return BounceKind::glossy;
  const bool is_diffuse =
      material.holds<Diffuse>() ||
      random * sum(scattered.weight) < dot(diffuse_fraction(material, context, scattered.direction), scattered.weight);
  return is_diffuse ? BounceKind::diffuse : BounceKind::glossy;
}

}  // namespace twinray::kernel
