#pragma once

#include "render/kernel/data/medium.h"
#include "render/kernel/sampling/sampler.h"

namespace twinray::kernel {

/// Samples the distance at which a ray scatters, through one homogeneous segment after another. The distance is sampled
/// for one colour channel, which is chosen by its throughput, and weighted against the other two by MIS. Absorption
/// only attenuates the path, and so adds no noise.
class DistanceSampler {
 public:
  TWINRAY_HD DistanceSampler(Rgb throughput, Draw draw)
      : chances_(throughput / sum(throughput)), choice_(draw.unit_choice()), goal_(-portable::log(1 - draw.point.x)) {}

  /// Follows the ray along a segment, whose distances are in metres. Returns whether it scatters there.
  TWINRAY_HD bool add_segment(const Medium& medium, float start, float length) {
    const float reach = max(goal_ - chosen(scattering_depth_), 0.0f) / chosen(medium.scattering);
    const bool scatters = chosen(medium.scattering) > 0 && reach < length;
    scattering_depth_ += medium.scattering * (scatters ? reach : length);
    absorption_depth_ += medium.absorption * (scatters ? reach : length);
    if (scatters) {
      distance_ = start + reach;
      density_ = medium.scattering;
    }
    return scatters;
  }

  /// Infinite unless the ray has scattered.
  TWINRAY_HD float distance() const { return distance_; }

  /// The factor for the path's throughput, up to the end of the last segment or to where it scattered.
  TWINRAY_HD Rgb weight() const {
    Rgb weight(1);
    if (!is_zero(scattering_depth_) || distance_ < infinity) {
      const Rgb densities = density_ * transmittance_of(scattering_depth_);
      const float pdf = dot(densities, chances_);
      weight = pdf > 0x1p-100f ? densities / pdf : Rgb(0);
    }
    return is_zero(absorption_depth_) ? weight : weight * transmittance_of(absorption_depth_);
  }

 private:
  TWINRAY_HD float chosen(Rgb color) const {
    return choice_ < chances_.x ? color.x : (choice_ < 1 - chances_.z ? color.y : color.z);
  }

  Rgb chances_;
  float choice_;
  float goal_;  ///< The optical depth at which the ray scatters.
  float distance_ = infinity;
  Rgb density_{1};
  Rgb scattering_depth_{0};
  Rgb absorption_depth_{0};
};

}  // namespace twinray::kernel
