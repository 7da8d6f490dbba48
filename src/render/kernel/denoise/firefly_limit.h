#pragma once

#include "render/kernel/denoise/blocks.h"
#include "render/kernel/denoise/source.h"

// Dimming isolated fireflies before the network sees them.

namespace twinray::kernel {

/// Finds four values for each block: its brightness, as the square of the mean square root, which a firefly hardly
/// moves; the number of its noisy pixels; and the values of its two brightest pixels.
struct MeasureBlocks {
  FeatureMap noisy, blocks;

  TWINRAY_HD uint32_t size() const { return blocks.width * blocks.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    constexpr uint32_t block = denoising_block;
    float total = 0;
    float noisy_pixels = 0;
    float brightest = 0;
    float second = 0;
    for (uint32_t index = 0; index < block * block; ++index) {
      const uint32_t x = item % blocks.width * block + index % block;
      const uint32_t y = item / blocks.width * block + index / block;
      const float value = mean(Rgb(FilteredPixel::load(noisy, x, y).color));
      total += safe_sqrt(value);
      second = max(second, min(value, brightest));
      brightest = max(brightest, value);
      noisy_pixels += is_noisy(noisy, x, y) ? 1.0f : 0.0f;
    }
    blocks.quads[item] = {{square(total / (block * block)), noisy_pixels, brightest, second}};
  }
};

/// Dims the fireflies that are so rare that filtering could only spread each into a blob. Such a pixel owes its value
/// to one sample, is far brighter than its block, and is one of the two brightest of the 3x3 blocks around. It is
/// brought down to the third, so light that many fireflies carry is kept.
struct LimitFireflies {
  FeatureMap noisy, blocks;

  TWINRAY_HD uint32_t size() const { return noisy.width * noisy.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % noisy.width;
    const uint32_t y = item / noisy.width;
    FilteredPixel own = FilteredPixel::load(noisy, x, y);
    const float value = mean(Rgb(own.color));
    const float least_limit = 16 * blocks.at(0, x / denoising_block, y / denoising_block).values[0];
    if (!(value > least_limit && own.albedo.w > 0.85f * value)) return;

    Vec3 brightest(0);
    for (uint32_t index = 0; index < 18; ++index) {
      const uint32_t block_x = x / denoising_block + index % 3 - 1;
      const uint32_t block_y = y / denoising_block + index / 3 % 3 - 1;
      if (block_x >= blocks.width || block_y >= blocks.height) continue;
      const float other = blocks.at(0, block_x, block_y).values[2 + index / 9];
      brightest = max(brightest, Vec3(other, min(other, brightest.x), min(other, brightest.y)));
    }
    const float scale = min(max(brightest.z, least_limit) / value, 1.0f);
    own.color = {Rgb(own.color) * scale, own.color.w};
    own.albedo.w *= scale;
    own.store(noisy, x, y);
  }
};

}  // namespace twinray::kernel
