#pragma once

#include "base/math/span.h"
#include "render/kernel/data/light_sample.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// The last of `count` ascending values, from the index `first` on, that is not above `key`. The first must not be.
template <typename T>
TWINRAY_HD uint32_t last_not_above(Span<const T> values, uint32_t first, uint32_t count, T key) {
  for (; count > 1; count -= count / 2) {
    if (values[first + count / 2] <= key) first += count / 2;
  }
  return first;
}

/// The radiance of rays that leave the scene: a colour, plus an image by longitude and latitude if there is one. In
/// its own space the middle of that image faces -Z, its right half +X and its top +Y.
///
/// Directions are sampled from a grid over the image. `odds` holds cumulative chances from 0 to 1: those of the rows,
/// and then those of the cells of each row.
struct Environment {
  Rgb color{0};
  float strength = 0;  ///< Of the image.
  uint32_t texture = none;
  Matrix3 from_world{};
  uint32_t columns = 0, rows = 0;

  struct Place {
    Vec2 uv;
    float sine;  ///< Of the angle from the top.
  };

  TWINRAY_HD Place place_of(Vec3 direction) const {
    const Vec3 own = from_world * direction;
    const float sine = sqrt(fma(own.x, own.x, square(own.z)));
    return {{fma(portable::atan2(own.x, -own.z), inv_pi / 2, 0.5f), portable::atan2(sine, own.y) * inv_pi}, sine};
  }

  TWINRAY_HD float pdf(Span<const float> odds, Place place) const {
    const auto cell = [](float fraction, uint32_t count) {
      return min(static_cast<uint32_t>(clamp(fraction, 0.0f, 1.0f) * static_cast<float>(count)), count - 1);
    };
    const uint32_t row = cell(place.uv.y, rows);
    return density(odds, row, first_of_row(row) + cell(place.uv.x, columns), place.sine);
  }

  /// For radiance 1. The coordinates are the UVs.
  TWINRAY_HD LightSample sample(Span<const float> odds, Vec3 from, Vec2 random) const {
    const uint32_t row = last_not_above(odds, 0, rows, random.y);
    const uint32_t cell = last_not_above(odds, first_of_row(row), columns, random.x);
    const auto within = [&](uint32_t index, float key) {
      return (key - odds[index]) / (odds[index + 1] - odds[index]);
    };
    const Vec2 uv((static_cast<float>(cell - first_of_row(row)) + within(cell, random.x)) / static_cast<float>(columns),
                  (static_cast<float>(row) + within(row, random.y)) / static_cast<float>(rows));

    const auto [sine, cosine] = portable::sin_cos_turns(uv.y / 2);
    const Vec2 around = on_circle(sine, uv.x);
    const Vec3 direction = from_world.transposed_times({-around.y, cosine, around.x});
    const float pdf = density(odds, row, cell, sine);
    if (!(pdf > 0)) return {};
    return {direction, Rgb(1 / pdf), pdf, {from, direction}, {uv, 0}};
  }

  TWINRAY_HD uint32_t first_of_row(uint32_t row) const { return rows + 1 + row * (columns + 1); }

  bool operator==(const Environment&) const = default;

 private:
  TWINRAY_HD float density(Span<const float> odds, uint32_t row, uint32_t cell, float sine) const {
    const float chance = (odds[row + 1] - odds[row]) * (odds[cell + 1] - odds[cell]);
    return sine > 0x1p-30f ? chance * static_cast<float>(rows * columns) / (2 * square(pi) * sine) : 0;
  }
};

}  // namespace twinray::kernel
