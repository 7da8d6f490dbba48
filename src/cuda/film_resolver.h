#pragma once

#include <vector>

#include "cuda/runtime/memory.h"
#include "render/kernel/data/scene_view.h"
#include "render/kernel/film/denoiser.h"

namespace twinray::cuda {

/// Computes AOVs, noise estimates and denoised images on the GPU. It allocates each buffer when that is first needed.
class FilmResolver {
 public:
  FilmResolver(DeviceMemory& memory, const Stream& stream) : memory_(&memory), stream_(&stream) {}

  /// The most device memory that it allocates for an image of this many pixels.
  static uint64_t bytes_for(uint32_t pixels);

  // These implement the functions of Backend that have the same names.
  void trace_aovs(const kernel::SceneView& scene, uint32_t samples);
  std::vector<kernel::AovPixel> aov_pixels(kernel::FilmView film);
  void copy_aov_to(kernel::FilmView film, kernel::AovSlice slice, bool is_transparent, std::span<uint32_t> output);
  void denoise(const kernel::FilmShape& shape, kernel::FilmView film, std::span<Rgb> pixels);
  std::vector<float> noise(kernel::FilmView film);

 private:
  /// Returns the first `size` elements of a buffer. If it is too small it is reallocated, and loses its contents.
  template <typename T>
  Span<T> room_for(DeviceBuffer<T>& buffer, uint32_t size);

  DeviceMemory* memory_;
  const Stream* stream_;
  DeviceBuffer<kernel::AovPixel> aov_pixels_;
  DeviceBuffer<kernel::Denoiser::Illumination> denoiser_scratch_;
  DeviceBuffer<Rgb> result_;
  DeviceBuffer<float> noise_;
};

}  // namespace twinray::cuda
