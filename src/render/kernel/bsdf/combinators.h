#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/sampling/frame.h"
#include "render/kernel/sampling/sampler.h"

// BSDF lobes that combine or transform other lobes. bsdf_sample.h describes the interface of a lobe.

namespace twinray::kernel {

/// The sum of two lobes. Each is sampled in proportion to its importance, and is skipped if that is 0.
template <typename First, typename Second>
class Sum {
 public:
  TWINRAY_HD Sum(const First& first, const Second& second)
      : first_(first),
        second_(second),
        importance_(first.importance() + second.importance()),
        first_probability_(importance_ > 0 ? first.importance() / importance_ : 0) {}

  TWINRAY_HD float importance() const { return importance_; }

  /// At most one of the lobes transmits.
  TWINRAY_HD SpecularParts specular() const {
    const SpecularParts first = specular_parts_of(first_);
    const SpecularParts second = specular_parts_of(second_);
    return {first.reflected + second.reflected, first.transmitted + second.transmitted, first.eta * second.eta};
  }

  TWINRAY_HD Rgb diffuse(Vec3 to_light) const {
    return diffuse_part_of(first_, to_light) + diffuse_part_of(second_, to_light);
  }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    const BsdfEval first = first_probability_ > 0 ? first_.evaluate(to_light) : BsdfEval{};
    const BsdfEval second = first_probability_ < 1 ? second_.evaluate(to_light) : BsdfEval{};
    return {first.value + second.value, fma(first.pdf, first_probability_, second.pdf * (1 - first_probability_))};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float choice) const {
    const bool is_first = choose_first(first_probability_, choice);
    BsdfSample proposal = is_first ? first_.sample_direction(random, choice) : second_.sample_direction(random, choice);
    proposal.weight *= 1 / (is_first ? first_probability_ : 1 - first_probability_);
    if (proposal.pdf > 0 && proposal.pdf < infinity) proposal.awaits_evaluation = true;
    return proposal;
  }

 private:
  First first_;
  Second second_;
  float importance_;
  float first_probability_;
};

/// Adds up any number of lobes.
template <typename First, typename... Rest>
TWINRAY_HD auto sum_of(const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    const auto others = sum_of(rest...);
    return Sum<First, std::remove_const_t<decltype(others)>>(first, others);
  }
}

/// Mirrors a reflection lobe in the surface, which turns it into transmission through a thin wall.
template <typename Lobe>
struct ThroughWall {
  Lobe lobe;

  TWINRAY_HD float importance() const { return lobe.importance(); }
  TWINRAY_HD SpecularParts specular() const
    requires requires { lobe.specular(); }
  {
    return {.transmitted = lobe.specular().reflected};
  }
  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const { return lobe.evaluate({to_light.x, to_light.y, -to_light.z}); }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float choice) const {
    BsdfSample proposal = lobe.sample_direction(random, choice);
    proposal.direction.z = -proposal.direction.z;
    return proposal;
  }
};

/// A lobe with a shading normal of its own, such as a clear coat's. `frame` is relative to the BSDF's shading frame.
template <typename Lobe>
struct Tilted {
  Frame frame;
  Lobe lobe;

  TWINRAY_HD float importance() const { return lobe.importance(); }
  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const { return lobe.evaluate(frame.to_local(to_light)); }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float choice) const {
    BsdfSample proposal = lobe.sample_direction(random, choice);
    proposal.direction = frame.to_world(proposal.direction);
    return proposal;
  }
};

}  // namespace twinray::kernel
