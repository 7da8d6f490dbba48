#pragma once

#include "base/math/span.h"
#include "render/kernel/data/light_sample.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// The binary search that inverts a CDF. Among the `count` ascending values that start at the index `first`, it returns
/// the index of the last one that is not above `key`. `values[first]` must not be above `key`.
template <typename T>
TWINRAY_HD uint32_t last_not_above(Span<const T> values, uint32_t first, uint32_t count, T key) {
  for (; count > 1; count -= count / 2) {
    if (values[first + count / 2] <= key) first += count / 2;
  }
  return first;
}

/// The radiance of rays that leave the scene: a colour, plus an optional equirectangular environment map. In its local
/// space the middle of the map faces -Z, its right half +X and its top +Y.
///
/// Directions are importance sampled from a piecewise-constant distribution on a grid over the map. The parameter `cdf`
/// holds the marginal CDF of the rows, followed by the conditional CDF of each row. Each runs from 0 to 1.
struct Environment {
  Rgb color{0};
  float strength = 0;  ///< Multiplies the map.
  uint32_t texture = none;
  Matrix3 from_world{};
  /// The size of the sampling grid.
  uint32_t columns = 0, rows = 0;

  /// The point of the map that a direction faces.
  struct MapPoint {
    Vec2 uv;
    float sine;  ///< The sine of the polar angle, which is measured from +Y.
  };

  TWINRAY_HD MapPoint map_point(Vec3 direction) const {
    const Vec3 local = from_world * direction;
    const float sine = sqrt(fma(local.x, local.x, square(local.z)));
    return {{fma(portable::atan2(local.x, -local.z), inv_pi / 2, 0.5f), portable::atan2(sine, local.y) * inv_pi}, sine};
  }

  /// The density, per solid angle, with which sample() picks this point.
  TWINRAY_HD float pdf(Span<const float> cdf, MapPoint point) const {
    const auto cell = [](float fraction, uint32_t count) {
      return min(static_cast<uint32_t>(clamp(fraction, 0.0f, 1.0f) * static_cast<float>(count)), count - 1);
    };
    const uint32_t row = cell(point.uv.y, rows);
    return density(cdf, row, first_of_row(row) + cell(point.uv.x, columns), point.sine);
  }

  /// Samples a direction. The sample's weight is for a radiance of 1, and its `coordinates` are the UVs in the map.
  TWINRAY_HD LightSample sample(Span<const float> cdf, Vec3 from, Vec2 random) const {
    const uint32_t row = last_not_above(cdf, 0, rows, random.y);
    const uint32_t cell = last_not_above(cdf, first_of_row(row), columns, random.x);
    const auto within = [&](uint32_t index, float key) { return (key - cdf[index]) / (cdf[index + 1] - cdf[index]); };
    const Vec2 uv((static_cast<float>(cell - first_of_row(row)) + within(cell, random.x)) / static_cast<float>(columns),
                  (static_cast<float>(row) + within(row, random.y)) / static_cast<float>(rows));

    const auto [sine, cosine] = portable::sin_cos_turns(uv.y / 2);
    const Vec2 around = on_circle(sine, uv.x);
    const Vec3 direction = from_world.transposed_times({-around.y, cosine, around.x});
    const float pdf = density(cdf, row, cell, sine);
    if (!(pdf > 0)) return {};
    return {direction, Rgb(1 / pdf), pdf, {from, direction}, {uv, 0}};
  }

  /// The index in `cdf` at which a row's conditional CDF starts.
  TWINRAY_HD uint32_t first_of_row(uint32_t row) const { return rows + 1 + row * (columns + 1); }

  bool operator==(const Environment&) const = default;

 private:
  TWINRAY_HD float density(Span<const float> cdf, uint32_t row, uint32_t cell, float sine) const {
    const float probability = (cdf[row + 1] - cdf[row]) * (cdf[cell + 1] - cdf[cell]);
    return sine > 0x1p-30f ? probability * static_cast<float>(rows * columns) / (2 * square(pi) * sine) : 0;
  }
};

}  // namespace twinray::kernel
