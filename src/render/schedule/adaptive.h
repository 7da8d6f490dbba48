#pragma once

#include <span>

#include "render/device/film.h"

// Adaptive sampling. It decides at fixed counts and from complete sums, so nothing about devices or passes affects it.

namespace twinray {

/// The first count above this one at which pixels may stop: 16, 24, 32, 48, 64, 96 and so on.
uint32_t next_decision(uint32_t spp);

/// The pixels that go on, of those that have come this far and all have `spp` samples. `noise` is FilmView::noise() of
/// every pixel of the film.
std::vector<uint32_t> choose_noisy(const FilmCoverage& coverage, uint32_t spp, std::span<const float> noise,
                                   const kernel::FilmShape& shape, float threshold);

}  // namespace twinray
