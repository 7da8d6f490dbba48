#pragma once

#include "base/image/image.h"
#include "cuda/memory.h"
#include "render/film.h"

namespace twinray::cuda {

/// A film in device memory.
class DeviceFilm {
 public:
  DeviceFilm() = default;

  /// With no samples.
  DeviceFilm(DeviceMemory& memory, uint32_t pixels, const Stream& stream);

  static uint64_t bytes_for(uint32_t pixels);

  uint32_t pixels() const { return counts_.size(); }
  kernel::FilmView view() const { return {sums_.span(), counts_.span(), background_counts_.span()}; }

  void clear(const Stream& stream);
  void upload(const Film& film, const Stream& stream);
  Film download(const Stream& stream) const;

  void download_alpha(std::span<float> alpha, const Stream& stream) const;

  /// Divides on the device, so that only the means are copied.
  void download_means(std::span<Rgb> means, const Stream& stream);

 private:
  DeviceBuffer<kernel::FixedSum> sums_;
  DeviceBuffer<uint32_t> counts_;
  DeviceBuffer<uint32_t> background_counts_;
  DeviceBuffer<Rgb> staging_;
};

/// Sets means[i] to the mean of pixel `first_pixel + i`.
void launch_means(kernel::FilmView film, uint32_t first_pixel, Span<Rgb> means, cudaStream_t stream);

}  // namespace twinray::cuda
