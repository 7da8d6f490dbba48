#pragma once

#include "render/kernel/data/medium.h"
#include "render/kernel/media/detailed_medium.h"
#include "render/kernel/sampling/sampler.h"

namespace twinray::kernel {

/// The channel of a colour that a random number picks, given the chance of each.
TWINRAY_HD float chosen_channel(Rgb color, Rgb chances, float choice) {
  return choice < chances.x ? color.x : (choice < 1 - chances.z ? color.y : color.z);
}

/// Samples the distance at which a ray scatters, through one segment after another. The distance is sampled
/// for one colour channel, which is chosen by its throughput, and weighted against the other two by MIS. Absorption
/// only attenuates the path, and so adds no noise.
class DistanceSampler {
 public:
  TWINRAY_HD DistanceSampler(Rgb throughput, Draw draw)
      : chances_(throughput / sum(throughput)), choice_(draw.unit_choice()), goal_(-portable::log(1 - draw.point.x)) {}

  /// Follows the ray along a segment, whose distances are in metres. Returns whether it scatters there.
  TWINRAY_HD bool add_segment(const Medium& medium, float start, float length) {
    const float reach = reach_in(medium);
    const bool scatters = reach < length;
    pass(medium, scatters ? reach : length);
    if (scatters) {
      distance_ = start + reach;
      density_ = medium.scattering;
    }
    return scatters;
  }

  /// Does the same in a medium that a grid multiplies, by delta tracking. It also returns true if Russian roulette has
  /// ended the path. `first_random` decides the first flight.
  TWINRAY_HD bool add_grid(const SceneView& scene, const SparseGrid& density, const Medium& medium, MediumSpan span,
                           float first_random, RandomStream random) {
    const float densest = max_component(medium.absorption + medium.scattering);
    if (!(densest > 0)) return false;
    const Rgb scattering = medium.scattering / densest;
    const Rgb absorption = medium.absorption / densest;
    GridWalk walk(scene, density, span.ray, span.start, span.end);
    Collisions collisions(walk, densest, -portable::log(1 - first_random));
    while (walk.next()) {
      const Medium control{medium.absorption * walk.cell().least, medium.scattering * walk.cell().least};
      const auto collide = [&](float distance, Rgb share) {
        const Rgb chance = scattering * share;
        if (random.next() >= chosen(chance)) return is_absorbed_at(distance, 1.0f - chance, absorption * share, random);
        pass(control, distance - walk.start());
        distance_ = distance;
        density_ = chance;
        return true;
      };
      if (collisions.in_cell(walk, min(walk.start() + reach_in(control), walk.end()), random, collide)) return true;
      if (walk.cell().least > 0 && add_segment(control, walk.start(), walk.end() - walk.start())) return true;
    }
    return false;
  }

  /// Does the same under one majorant. medium_at(distance) must give the coefficients over that majorant.
  TWINRAY_HD bool add_varying(float start, float length, float majorant, RandomStream random, auto medium_at) {
    // NOLINTBEGIN(bugprone-float-loop-counter): it is a distance, and no count.
    for (float offset = random.next_exponential() / majorant; offset < length;
         offset += random.next_exponential() / majorant) {
      // NOLINTEND(bugprone-float-loop-counter)
      const Medium shares = medium_at(start + offset);
      const Rgb chance = min(shares.scattering, Rgb(1));
      if (random.next() < chosen(chance)) {
        distance_ = start + offset;
        density_ = chance;
        return true;
      }
      if (is_absorbed_at(start + offset, 1.0f - chance, shares.absorption, random)) return true;
    }
    return false;
  }

  /// Infinite unless the ray has scattered, or has lost its Russian roulette in a grid.
  TWINRAY_HD float distance() const { return distance_; }

  /// The factor for the path's throughput, up to the end of the last segment or to where it scattered.
  TWINRAY_HD Rgb weight() const {
    Rgb weight(1);
    if (!is_zero(scattering_depth_) || distance_ < infinity || survival_ != Rgb(1)) {
      const Rgb densities = survival_ * density_ * transmittance_of(scattering_depth_);
      const float pdf = dot(densities, chances_);
      weight = pdf > 0x1p-100f ? densities / pdf : Rgb(0);
    }
    weight *= unabsorbed_;
    return is_zero(absorption_depth_) ? weight : weight * transmittance_of(absorption_depth_);
  }

 private:
  /// The distance in a medium after which the ray would scatter.
  TWINRAY_HD float reach_in(const Medium& medium) const {
    const float rate = chosen(medium.scattering);
    return rate > 0 ? max(goal_ - chosen(scattering_depth_), 0.0f) / rate : infinity;
  }

  TWINRAY_HD void pass(const Medium& medium, float length) {
    scattering_depth_ += medium.scattering * length;
    absorption_depth_ += medium.absorption * length;
  }

  /// Passes a null collision, given the chances of not scattering and of absorption. Returns whether no light is left.
  TWINRAY_HD bool is_absorbed_at(float distance, Rgb unscattered, Rgb absorbed, RandomStream& random) {
    survival_ *= unscattered;
    survival_ *= 1 / max(max_component(survival_), 0x1p-100f);
    unabsorbed_ *= clamp_to_unit(1.0f - absorbed / max(unscattered, Rgb(0x1p-24f)));
    unabsorbed_ *= random.roulette(max_component(unabsorbed_), 0.125f);
    if (is_zero(unabsorbed_)) distance_ = distance;
    return is_zero(unabsorbed_);
  }

  TWINRAY_HD float chosen(Rgb color) const { return chosen_channel(color, chances_, choice_); }

  Rgb chances_;
  float choice_;
  float goal_;  ///< The optical depth at which the ray scatters.
  float distance_ = infinity;
  Rgb density_{1};
  Rgb scattering_depth_{0};
  Rgb absorption_depth_{0};
  Rgb survival_{1};    ///< In proportion to each channel's chance of the null collisions so far.
  Rgb unabsorbed_{1};  ///< What absorption has left at those.
};

}  // namespace twinray::kernel
