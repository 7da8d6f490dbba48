#pragma once

#include "base/field.h"

namespace twinray {

/// The Earth's cloudless sky and its sun, with +Y up. Above the atmosphere the sun's irradiance is (4, 4, 4).
struct Sky {
  float sun_elevation = 35;  ///< Degrees above the horizontal. Twilight lasts until about -18.
  float sun_azimuth = 135;   ///< 0 is towards -Z and 90 towards +X.
  float haze = 1;            ///< 0 is pure air, 1 a clear day and 10 smog. Each unit is an optical depth of 0.05.
  Rgb ground_albedo{0.2f};
  float altitude = 200;      ///< The observer's height above the ground, in metres.
  bool sun = true;           ///< Whether the disc itself gives light. It lights the air and the ground either way.
  float sun_angle = 0.533f;  ///< The sun's angular diameter, in degrees.

  static constexpr auto fields() {
    return std::tuple{Field{"sun_elevation", &Sky::sun_elevation, Range{-90, 90}, Quantity::degrees},
                      Field{"sun_azimuth", &Sky::sun_azimuth, Range{-360, 360}, Quantity::degrees},
                      Field{"haze", &Sky::haze, Range{0, 20}},
                      Field{"ground_albedo", &Sky::ground_albedo, unit_interval, Quantity::color},
                      Field{"altitude", &Sky::altitude, Range{0, 50'000}},
                      Field{"sun", &Sky::sun},
                      Field{"sun_angle", &Sky::sun_angle, Range{0, 90}, Quantity::degrees}};
  }

  bool operator==(const Sky&) const = default;
};

}  // namespace twinray
