#pragma once

#include <vector>

#include "cuda/runtime/memory.h"
#include "render/kernel/data/scene_view.h"
#include "render/kernel/denoise/convolution.h"
#include "render/kernel/film/film_view.h"

namespace twinray::cuda {

/// Computes AOVs, noise estimates and denoised images on the GPU. It allocates each buffer when that is first needed.
class FilmResolver {
 public:
  FilmResolver(DeviceMemory& memory, const Stream& stream) : memory_(&memory), stream_(&stream) {}

  /// The most device memory that it allocates for an image of this many pixels.
  static uint64_t bytes_for(uint32_t pixels);

  /// The least `scratch` that denoise() needs, in bytes of device memory.
  static uint64_t least_scratch(const kernel::FilmShape& shape);

  // These implement the functions of Backend that have the same names.
  void trace_aovs(const kernel::SceneView& scene, uint32_t samples);
  std::vector<kernel::AovPixel> aov_pixels(kernel::FilmView film);
  void copy_aov_to(kernel::FilmView film, kernel::AovSlice slice, bool is_transparent, std::span<uint32_t> output);
  void denoise(const kernel::FilmShape& shape, kernel::FilmView film, std::span<std::byte> scratch,
               std::span<Rgb> pixels, std::span<float> alpha);
  std::vector<float> noise(kernel::FilmView film);

 private:
  /// Returns the first `size` elements of a buffer. If it is too small it is reallocated, and loses its contents.
  template <typename T>
  Span<T> room_for(DeviceBuffer<T>& buffer, uint32_t size);

  DeviceMemory* memory_;
  const Stream* stream_;
  DeviceBuffer<kernel::AovPixel> aov_pixels_;
  DeviceBuffer<kernel::ChannelGroup> denoiser_weights_;
  DeviceBuffer<Rgb> result_;
  DeviceBuffer<float> noise_;  ///< It also takes the denoised alpha.
};

}  // namespace twinray::cuda
