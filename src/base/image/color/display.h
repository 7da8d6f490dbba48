#pragma once

#include <array>
#include <optional>
#include <string>

#include "base/field.h"

namespace twinray {

enum class ToneCurve : uint8_t { srgb, gamma, filmic, agx, pbr_neutral };

constexpr std::array<std::string_view, 5> names_of(ToneCurve /*tag*/) {
  return {"srgb", "gamma", "filmic", "agx", "pbr_neutral"};
}

/// The display transform: how linear radiance becomes the values of an image for display. It never affects the film or
/// a floating-point file.
struct Display {
  float exposure = 0;  ///< In stops.
  ToneCurve tone_curve = ToneCurve::srgb;
  float gamma = 2.2f;                  ///< Used by ToneCurve::gamma alone.
  std::optional<float> white_balance;  ///< The colour temperature that is to look neutral, in kelvins.
  float tint = 0;                      ///< See white_balance_matrix().

  /// If any of these three is set, an OpenColorIO view takes the place of the tone curve. The others are then the
  /// configuration's defaults.
  std::string ocio_display, ocio_view, ocio_look;
  /// The configuration's file, or nothing for the one that $OCIO names. It is no field, as a scene may not choose it.
  std::string ocio_config;

  bool uses_ocio() const {
    return !ocio_display.empty() || !ocio_view.empty() || !ocio_look.empty() || !ocio_config.empty();
  }

  static constexpr auto fields() {
    return std::tuple{Field{"exposure", &Display::exposure, Range{-64, 64}},
                      Field{"tone_curve", &Display::tone_curve},
                      Field{"gamma", &Display::gamma, Range{0.125, 8}},
                      Field{"white_balance", &Display::white_balance, Range{2000, 40000}},
                      Field{"tint", &Display::tint, Range{-100, 100}},
                      Field{"ocio_display", &Display::ocio_display},
                      Field{"ocio_view", &Display::ocio_view},
                      Field{"ocio_look", &Display::ocio_look}};
  }

  bool operator==(const Display&) const = default;
};

}  // namespace twinray
