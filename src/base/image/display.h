#pragma once

#include <array>

#include "base/field.h"

namespace twinray {

enum class ToneCurve : uint8_t { srgb, gamma, filmic, agx, pbr_neutral };

constexpr std::array<std::string_view, 5> names_of(ToneCurve /*tag*/) {
  return {"srgb", "gamma", "filmic", "agx", "pbr_neutral"};
}

/// The display transform: how linear radiance becomes the values of an 8-bit image. It never affects the film or a
/// floating-point file.
struct Display {
  float exposure = 0;  ///< In stops.
  ToneCurve tone_curve = ToneCurve::srgb;
  float gamma = 2.2f;  ///< Used by ToneCurve::gamma alone.

  static constexpr auto fields() {
    return std::tuple{Field{"exposure", &Display::exposure, Range{-64, 64}}, Field{"tone_curve", &Display::tone_curve},
                      Field{"gamma", &Display::gamma, Range{0.125, 8}}};
  }

  bool operator==(const Display&) const = default;
};

}  // namespace twinray
