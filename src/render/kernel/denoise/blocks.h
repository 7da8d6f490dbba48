#pragma once

#include "base/math/bits.h"
#include "render/kernel/denoise/convolution.h"

// The square blocks of pixels over which the denoiser gathers statistics.

namespace twinray::kernel {

/// The side of a block, which is one pixel of the pyramid's last level.
inline constexpr uint32_t denoising_block = 16;

/// Interpolates a map that has a pixel for each block, bilinearly between the centres of the blocks.
TWINRAY_HD Vec4 between_blocks(const FeatureMap& blocks, uint32_t x, uint32_t y, uint32_t plane = 0) {
  constexpr uint32_t block = denoising_block;
  const auto at = [&](uint32_t right, uint32_t down) {
    const auto index = [](uint32_t along, uint32_t next, uint32_t size) {
      return clamp((along + block / 2) / block + next, 1U, size) - 1;
    };
    const FourChannels quad = blocks.at(plane, index(x, right, blocks.width), index(y, down, blocks.height));
    return bit_cast<Vec4>(quad);
  };
  const auto fraction = [](uint32_t along) { return (static_cast<float>((along + block / 2) % block) + 0.5f) / block; };
  return interpolate(interpolate(at(0, 0), at(1, 0), fraction(x)), interpolate(at(0, 1), at(1, 1), fraction(x)),
                     fraction(y));
}

}  // namespace twinray::kernel
