#pragma once

#include "base/math/portable.h"
#include "base/math/vector.h"

// Maps from the unit square to other domains. Directions are around +Z.

namespace twinray::kernel {

/// Converts polar coordinates, with the angle in whole turns.
TWINRAY_HD Vec2 on_circle(float radius, float turns) {
  const auto [sine, cosine] = portable::sin_cos_turns(turns);
  return {radius * cosine, radius * sine};
}

TWINRAY_HD Vec2 sample_disk(Vec2 random) { return on_circle(sqrt(random.x), random.y); }

/// The density is z / pi per solid angle, and z is never 0.
TWINRAY_HD Vec3 sample_cosine_hemisphere(Vec2 random) { return {sample_disk(random), sqrt(1 - random.x)}; }

/// A cone of directions. Its size is 1 - cos(half angle), which unlike the cosine stays accurate for narrow cones.
struct Cone {
  float versine;

  TWINRAY_HD float solid_angle() const { return 2 * pi * versine; }

  /// Samples a direction uniformly over the cone's solid angle.
  TWINRAY_HD Vec3 sample(Vec2 random) const {
    const float drop = versine * random.x;
    return {on_circle(sqrt(drop * (2 - drop)), random.y), 1 - drop};
  }
};

/// Samples a triangle uniformly by area, and returns two barycentric coordinates (Heitz, "A Low-Distortion Map Between
/// Triangle and Square", 2019).
TWINRAY_HD Vec2 sample_triangle(Vec2 random) {
  const float half_smaller = min(random.x, random.y) / 2;
  return random - half_smaller;
}

/// The multiple importance sampling (MIS) weight, by Veach's power heuristic, of a sample that was drawn with the pdf
/// `own` and that the other strategy would draw with the pdf `other`. An infinite pdf stands for a delta distribution.
TWINRAY_HD float mis_weight(float own, float other) { return own == infinity ? 1 : 1 / (1 + square(other / own)); }

}  // namespace twinray::kernel
