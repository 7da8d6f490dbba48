#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/sampling/frame.h"
#include "render/kernel/sampling/sampler.h"

// Lobes made of other lobes.

namespace twinray::kernel {

/// Two lobes added up. Each is sampled in proportion to its importance, and costs nothing if it has none.
template <typename First, typename Second>
class Sum {
 public:
  TWINRAY_HD Sum(const First& first, const Second& second)
      : first_(first),
        second_(second),
        importance_(first.importance() + second.importance()),
        first_chance_(importance_ > 0 ? first.importance() / importance_ : 0) {}

  TWINRAY_HD float importance() const { return importance_; }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    const BsdfEval first = first_chance_ > 0 ? first_.evaluate(to_light) : BsdfEval{};
    const BsdfEval second = first_chance_ < 1 ? second_.evaluate(to_light) : BsdfEval{};
    return {first.value + second.value, fma(first.pdf, first_chance_, second.pdf * (1 - first_chance_))};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float choice) const {
    const bool is_first = choose_first(first_chance_, choice);
    BsdfSample proposal = is_first ? first_.sample_direction(random, choice) : second_.sample_direction(random, choice);
    proposal.weight *= 1 / (is_first ? first_chance_ : 1 - first_chance_);
    if (proposal.pdf > 0 && proposal.pdf < infinity) proposal.awaits_evaluation = true;
    return proposal;
  }

 private:
  First first_;
  Second second_;
  float importance_;
  float first_chance_;
};

template <typename First, typename... Rest>
TWINRAY_HD auto sum_of(const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    const auto others = sum_of(rest...);
    return Sum<First, std::remove_const_t<decltype(others)>>(first, others);
  }
}

/// A reflecting lobe, turned over so that it goes through a thin wall.
template <typename Lobe>
struct ThroughWall {
  Lobe lobe;

  TWINRAY_HD float importance() const { return lobe.importance(); }
  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const { return lobe.evaluate({to_light.x, to_light.y, -to_light.z}); }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float choice) const {
    BsdfSample proposal = lobe.sample_direction(random, choice);
    proposal.direction.z = -proposal.direction.z;
    return proposal;
  }
};

/// A lobe with a frame of its own, which is given within the shading frame.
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
