#pragma once

#include <span>

#include "render/device/film.h"

// Adaptive sampling. Convergence is checked at fixed sample counts and from complete sums, so the result does not
// depend on the devices or the tiles.

namespace twinray {

/// Returns the next sample count above `spp` at which convergence is checked: 16, 24, 32, 48, 64, 96 and so on.
uint32_t next_convergence_check(uint32_t spp);

/// Returns those of the active pixels that need more samples. Each active pixel must have exactly `spp` samples.
/// `noise` is FilmView::noise() of every pixel of the film.
std::vector<uint32_t> find_unconverged_pixels(const FilmCoverage& coverage, uint32_t spp, std::span<const float> noise,
                                              const kernel::FilmShape& shape, float threshold);

}  // namespace twinray
