#pragma once

#include <vector>

#include "cuda/runtime/memory.h"
#include "render/kernel/data/scene_view.h"
#include "render/kernel/film/denoiser.h"

namespace twinray::cuda {

/// Makes passes and denoised images of a film, on the device. It takes memory for each only when first asked.
class FilmResolver {
 public:
  FilmResolver(DeviceMemory& memory, const Stream& stream) : memory_(&memory), stream_(&stream) {}

  /// The most that it takes.
  static uint64_t bytes_for(uint32_t pixels);

  // As those of Backend.
  void look(const kernel::SceneView& scene, uint32_t samples);
  std::vector<kernel::AovPixel> aov_pixels(kernel::FilmView film);
  void copy_aov_to(kernel::FilmView film, kernel::AovSlice slice, bool is_transparent, std::span<uint32_t> pass);
  void denoise(const kernel::FilmShape& shape, kernel::FilmView film, std::span<Rgb> pixels);
  std::vector<float> noise(kernel::FilmView film);

 private:
  template <typename T>
  Span<T> room_for(DeviceBuffer<T>& buffer, uint32_t size);

  DeviceMemory* memory_;
  const Stream* stream_;
  DeviceBuffer<kernel::AovPixel> aov_pixels_;
  DeviceBuffer<kernel::Denoiser::Light> lights_;
  DeviceBuffer<Rgb> result_;
  DeviceBuffer<float> noise_;
};

}  // namespace twinray::cuda
