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

  uint32_t pixels() const { return pixels_; }

  /// The most pixels that it has room for: those that it was made with.
  uint32_t capacity() const { return counts_.size(); }

  kernel::FilmView view() const {
    return {{sums_.data(), pixels_ * kernel::FilmView::channels},
            {counts_.data(), pixels_},
            {background_counts_.data(), pixels_}};
  }

  /// Within its capacity. A change of size empties it.
  void resize(uint32_t pixels, const Stream& stream);

  void clear(const Stream& stream);
  void upload(const Film& film, const Stream& stream);
  Film download(const Stream& stream) const;

  void download_alpha(std::span<float> alpha, const Stream& stream) const;

  /// Divides on the device, so that only the means are copied.
  void download_means(std::span<Rgb> means, const Stream& stream);

  /// Into device memory.
  void copy_means_to(std::span<Rgb> means, const Stream& stream) const;

 private:
  uint32_t pixels_ = 0;
  DeviceBuffer<kernel::FixedSum> sums_;
  DeviceBuffer<uint32_t> counts_;
  DeviceBuffer<uint32_t> background_counts_;
  DeviceBuffer<Rgb> staging_;
};

/// Sets means[i] to the mean of pixel `first_pixel + i`.
void launch_means(kernel::FilmView film, uint32_t first_pixel, Span<Rgb> means, cudaStream_t stream);

}  // namespace twinray::cuda
