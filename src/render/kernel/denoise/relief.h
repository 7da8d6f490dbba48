#pragma once

#include "render/kernel/denoise/blocks.h"
#include "render/kernel/denoise/pyramid_filter.h"

// Puts back the fine shading of bump and normal maps, which is fainter than the noise and is filtered away with it. In
// each block of pixels, what the filter has removed is fitted by least squares to the fine variation of the normals.
// The part that the fit explains is shading, and the rest is noise.

namespace twinray::kernel {

/// What one pixel contributes to the fit.
struct alignas(16) ReliefSample {
  static constexpr uint32_t plane = 1;

  Vec3 tilt;       ///< The normal less the mean normal around it. It fades out where it is large, as at an edge.
  float residual;  ///< What the filter has removed, as a fraction of what it has left.

  TWINRAY_HD static ReliefSample of(const FeatureMap& noisy, uint32_t x, uint32_t y, Rgb filtered) {
    Vec3 total(0);
    for (uint32_t tap = 0; tap < 25; ++tap) {
      total += Vec3(
          guide_at(noisy, clamp(x + tap % 5, 2U, noisy.width + 1) - 2, clamp(y + tap / 5, 2U, noisy.height + 1) - 2));
    }
    const Vec3 tilt = Vec3(guide_at(noisy, x, y)) - total / 25.0f;
    const float ratio =
        mean(filtered) > 0x1p-100f ? mean(Rgb(FilteredPixel::load(noisy, x, y).color)) / mean(filtered) : 1;
    return {tilt / (1 + square(25 * length_squared(tilt))), clamp(ratio, 0.0f, 2.0f) - 1};
  }

  TWINRAY_HD static ReliefSample load(const FeatureMap& map, uint32_t x, uint32_t y) {
    const FourChannels quad = map.at(plane, x, y);
    return {{quad.values[0], quad.values[1], quad.values[2]}, quad.values[3]};
  }

  TWINRAY_HD void store(const FeatureMap& map, uint32_t x, uint32_t y) const {
    map.at(plane, x, y) = {{tilt.x, tilt.y, tilt.z, residual}};
  }

  /// The factor on the filtered colour, given the result of FitRelief.
  TWINRAY_HD float shading(const FeatureMap& slopes, uint32_t x, uint32_t y) const {
    return 1 + clamp(dot(Vec3(between_blocks(slopes, x, y)), tilt), -0.5f, 0.5f);
  }
};

/// Finds for each block how the residual changes with the tilt. The noisier a block is, the more it is pulled to 0.
struct FitRelief {
  FeatureMap samples, slopes;

  TWINRAY_HD uint32_t size() const { return slopes.width * slopes.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    constexpr uint32_t block = denoising_block;
    Vec3 rows[3] = {Vec3(0), Vec3(0), Vec3(0)};
    Vec3 right_side(0);
    float squares = 0;
    for (uint32_t index = 0; index < block * block; ++index) {
      const auto [tilt, residual] = ReliefSample::load(samples, item % slopes.width * block + index % block,
                                                       item / slopes.width * block + index / block);
      for (int axis = 0; axis < 3; ++axis) rows[axis] += tilt * tilt[axis];
      right_side += tilt * residual;
      squares += square(residual);
    }

    // The last term keeps the determinant well above its own rounding error.
    const float ridge = squares * (2.0f / (block * block)) + 1e-4f + 0.003f * (rows[0].x + rows[1].y + rows[2].z);
    for (int axis = 0; axis < 3; ++axis) rows[axis][axis] += ridge;
    const Vec3 first = cross(rows[1], rows[2]);
    const Vec3 slope = Vec3(dot(first, right_side), dot(cross(rows[2], rows[0]), right_side),
                            dot(cross(rows[0], rows[1]), right_side)) /
                       dot(first, rows[0]);
    slopes.quads[item] = {{slope.x, slope.y, slope.z}};
  }
};

}  // namespace twinray::kernel
