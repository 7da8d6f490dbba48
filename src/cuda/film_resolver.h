#pragma once

#include <vector>

#include "cuda/runtime/memory.h"
#include "render/kernel/data/scene_view.h"
#include "render/kernel/denoise/convolution.h"
#include "render/kernel/denoise/noisy_image.h"
#include "render/kernel/film/aov_pixel.h"

namespace twinray::cuda {

/// Computes noise estimates and denoised images on the GPU. It allocates each buffer when that is first needed.
class FilmResolver {
 public:
  FilmResolver(DeviceMemory& memory, const Stream& stream) : memory_(&memory), stream_(&stream) {}

  /// The most device memory that it and an AovTracer allocate for an image of this many pixels.
  static uint64_t bytes_for(uint32_t pixels);

  /// The least `scratch` that denoise() needs, in bytes of device memory.
  static uint64_t least_scratch(const kernel::FilmShape& shape);

  // These implement the functions of Backend that have the same names.
  void denoise(const kernel::FilmShape& shape, const kernel::NoisyImage& film, const kernel::DenoiserGuides& guides,
               std::span<std::byte> scratch, std::span<Rgb> pixels, std::span<float> alpha);
  std::vector<float> noise(kernel::FilmView film);

 private:
  DeviceMemory* memory_;
  const Stream* stream_;
  DeviceBuffer<kernel::ChannelGroup> denoiser_weights_;
  DeviceBuffer<Rgb> result_;
  DeviceBuffer<float> noise_;  ///< It also takes the denoised alpha.
};

}  // namespace twinray::cuda
