#pragma once

#include "render/kernel/denoise/lost_light.h"

// The denoiser's last stage, for either device: see kernel/denoise/lost_light.h.

namespace twinray::denoiser {

/// The blocks of an image, as yet with no memory.
inline kernel::FeatureMap blocks_of(const kernel::FilmShape& shape) {
  return {{},
          divide_rounding_up(shape.width, kernel::denoising_block),
          divide_rounding_up(shape.height, kernel::denoising_block),
          kernel::LostLight::planes};
}

inline uint64_t bytes_to_restore(const kernel::FilmShape& shape) {
  const kernel::FeatureMap blocks = blocks_of(shape);
  return uint64_t{blocks.width} * blocks.height * blocks.planes * sizeof(kernel::FourChannels);
}

/// Gives a denoised image the light back that it has lost. `scratch` has bytes_to_restore(), and `run` is as for a
/// Network.
void restore_lost_light(const kernel::FilmShape& shape, const kernel::NoisyImage& film, Span<Rgb> colors,
                        std::byte* scratch, auto run) {
  kernel::FeatureMap blocks = blocks_of(shape);
  blocks.quads = {reinterpret_cast<kernel::FourChannels*>(scratch), blocks.width * blocks.height * blocks.planes};
  const kernel::LostLight image{film, colors, shape.width, shape.height, blocks};
  run(kernel::ForEachBlock<kernel::MeasureBrightness>{image});
  run(kernel::ForEachBlock<kernel::MeasureLoss>{image});
  run(kernel::ForEachBlock<kernel::DivideLoss>{image});
  run(kernel::ForEachBlock<kernel::FindGains>{image});
  run(kernel::ApplyGains{image});
}

}  // namespace twinray::denoiser
