#pragma once

#include <array>

#include "base/image/compare/plane.h"

namespace twinray {

/// The colours of a heat map, in sRGB. They get ever brighter.
inline constexpr std::array<Rgb, 5> heat_ramp{
    {{0.16f, 0.2f, 0.66f}, {0.56f, 0.16f, 0.66f}, {0.88f, 0.3f, 0.42f}, {0.99f, 0.64f, 0.2f}, {1, 1, 0.7f}}};

/// How many powers of ten the ramp spans in heat_map_of_errors().
inline constexpr int heat_decades = 4;

/// Colours absolute errors on a logarithmic scale that ends at 1. Only an error of 0 is black, so even the smallest
/// shows.
Image heat_map_of_errors(const Plane& errors);

/// Colours values on a linear scale, from black at 0 to the end of the ramp at 1.
Image heat_map_of_fractions(const Plane& fractions);

}  // namespace twinray
