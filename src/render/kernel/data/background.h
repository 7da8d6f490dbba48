#pragma once

#include "render/kernel/data/film_layers.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// The glass behind which the camera still sees the background, and not the environment.
enum class TransparentGlass : uint8_t { all, thin, nothing };

/// What the camera sees in place of the environment. It lights nothing.
struct Background {
  BackgroundKind kind = BackgroundKind::merged;
  TransparentGlass glass = TransparentGlass::all;
  Rgb color{1};             ///< It multiplies the rest.
  uint32_t texture = none;  ///< The photograph, or the blurred environment map.

  /// If the radius is above 0, the environment is projected from `capture_point` onto a sphere around that, which a
  /// level ground cuts off at `ground_level`.
  Vec3 capture_point{0};
  float dome_radius = 0;
  float ground_level = 0;

  bool operator==(const Background&) const = default;
};

}  // namespace twinray::kernel
