#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/data/medium_stack.h"
#include "render/kernel/sampling/henyey_greenstein.h"

namespace twinray::kernel {

/// The phase function of Henyey and Greenstein, in the form of a BSDF. +Z is the way in which the ray was going.
struct HenyeyGreenstein {
  float anisotropy;  ///< The mean cosine of the deflection.

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    const float density = henyey_greenstein(anisotropy, to_light);
    return {Rgb(density), density};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float /*choice*/) const {
    const Vec3 direction = sample_henyey_greenstein(anisotropy, random);
    return {.direction = direction, .weight = Rgb(1), .pdf = evaluate(direction).pdf};
  }
};

/// The phase function where several media overlap, which differs from one colour channel to another.
struct PhaseMixture {
  struct Lobe {
    HenyeyGreenstein phase;
    Rgb share;          ///< Its medium's fraction of the scattering.
    float probability;  ///< Of sampling it.
  };

  Lobe lobes[MediumStack::capacity];
  uint32_t count = 0;

  TWINRAY_HD void add(float anisotropy, Rgb scattering) {
    if (!is_zero(scattering)) lobes[count++] = {{anisotropy}, scattering, 0};
  }

  /// To be called after the last add(). Lobes are sampled by their share of the path's throughput, so that scattering
  /// keeps the mean of its channels. With other probabilities, weights would grow from bounce to bounce.
  TWINRAY_HD void normalize_for(Rgb throughput) {
    Rgb scattering(0);
    for (uint32_t index = 0; index < count; ++index) scattering += lobes[index].share;
    float total = 0;
    for (uint32_t index = 0; index < count; ++index) {
      lobes[index].share /= max(scattering, Rgb(1e-30f));
      total += lobes[index].probability = max(mean(throughput * lobes[index].share), 1e-30f);
    }
    for (uint32_t index = 0; index < count; ++index) lobes[index].probability /= total;
  }

  TWINRAY_HD_SHARED BsdfEval evaluate(Vec3 to_light) const {
    BsdfEval sum{Rgb(0), 0};
    for (uint32_t index = 0; index < count; ++index) {
      const float density = lobes[index].phase.evaluate(to_light).pdf;
      sum.value += lobes[index].share * density;
      sum.pdf += lobes[index].probability * density;
    }
    return sum;
  }

  TWINRAY_HD_SHARED BsdfSample sample_direction(Vec2 random, float choice) const {
    uint32_t index = 0;
    while (index + 1 < count && choice >= lobes[index].probability) choice -= lobes[index++].probability;
    return BsdfSample::towards(sample_henyey_greenstein(lobes[index].phase.anisotropy, random));
  }
};

}  // namespace twinray::kernel
