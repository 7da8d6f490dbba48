#pragma once

#include <array>

#include "base/image/compare/plane.h"

namespace twinray {

/// The colours of a heat map, in sRGB. They get ever brighter.
inline constexpr std::array<Rgb, 5> heat_ramp{
    {{0.16f, 0.2f, 0.66f}, {0.56f, 0.16f, 0.66f}, {0.88f, 0.3f, 0.42f}, {0.99f, 0.64f, 0.2f}, {1, 1, 0.7f}}};

/// The powers of ten that the ramp spans in a map of gaps.
inline constexpr int heat_decades = 4;

/// Black where there is no gap, and else along the ramp by the logarithm, up to a gap of 1. Even the least shows.
Image heat_map_of_gaps(const Plane& gaps);

/// From black at 0, evenly along the ramp up to 1.
Image heat_map_of_fractions(const Plane& fractions);

}  // namespace twinray
