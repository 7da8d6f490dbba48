#pragma once

#include <optional>

#include "render/device/sample_coverage.h"
#include "render/kernel/data/film_layers.h"
#include "scene/elements/settings.h"

namespace twinray {

/// A rectangle of the image, in pixels from the top left.
struct Crop {
  uint32_t x = 0, y = 0, width = 0, height = 0;

  bool operator==(const Crop&) const = default;
};

inline constexpr Range noise_thresholds{.lowest = 0, .highest = 10, .excludes_ends = true};

/// The part of a render to compute. Each sample has the same value as it has in a render of the whole image.
struct RenderRegion {
  std::optional<Crop> crop;
  std::optional<Interval> samples;  ///< By default all, up to the scene's spp.

  /// A value above 0 turns on adaptive sampling, which stops converged pixels early. It excludes a range of samples.
  float noise_threshold = 0;

  /// Keeps the sums of squares, which the variance AOV, denoising and checkpoints need. They double the film's size.
  bool keeps_variance = false;

  kernel::LightPasses passes{};  ///< Each adds layers to the film.
};

/// Throws InputError unless the region lies within the image and the samples that the settings give.
void check_region(const RenderRegion& region, const RenderSettings& settings);

}  // namespace twinray
