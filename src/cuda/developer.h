#pragma once

#include <vector>

#include "cuda/memory.h"
#include "render/kernel/denoiser.h"
#include "render/kernel/scene_view.h"

namespace twinray::cuda {

/// Makes passes and denoised images of a film, on the device. It takes memory for each only when first asked.
class Developer {
 public:
  Developer(DeviceMemory& memory, const Stream& stream) : memory_(&memory), stream_(&stream) {}

  /// The most that it takes.
  static uint64_t bytes_for(uint32_t pixels);

  // As those of Backend.
  void look(const kernel::SceneView& scene, uint32_t samples);
  std::vector<kernel::PixelFacts> facts(kernel::FilmView film);
  void copy_fact_to(kernel::FilmView film, kernel::FactSlice slice, bool is_transparent, std::span<uint32_t> pass);
  void denoise(const kernel::FilmShape& shape, kernel::FilmView film, std::span<Rgb> pixels);
  std::vector<float> noise(kernel::FilmView film);

 private:
  template <typename T>
  Span<T> room_for(DeviceBuffer<T>& buffer, uint32_t size);

  DeviceMemory* memory_;
  const Stream* stream_;
  DeviceBuffer<kernel::PixelFacts> facts_;
  DeviceBuffer<kernel::Denoiser::Light> lights_;
  DeviceBuffer<Rgb> result_;
  DeviceBuffer<float> noise_;
};

}  // namespace twinray::cuda
