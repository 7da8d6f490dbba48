#pragma once

#include "base/image/image.h"
#include "cuda/runtime/memory.h"
#include "render/device/film.h"

namespace twinray::cuda {

/// A film in device memory.
class DeviceFilm {
 public:
  DeviceFilm() = default;

  /// Makes an empty film.
  DeviceFilm(DeviceMemory& memory, const kernel::FilmShape& shape, const Stream& stream);

  /// The device memory that a film of this shape needs.
  static uint64_t bytes_for(const kernel::FilmShape& shape);

  const kernel::FilmShape& shape() const { return shape_; }
  uint32_t pixels() const { return shape_.pixels(); }

  /// Whether the buffers can hold a film of this shape. They fit the shape that they were made for, and smaller ones.
  bool has_room_for(const kernel::FilmShape& shape) const {
    return shape.pixels() <= counts_.size() && shape.sum_count() <= sums_.size() &&
           shape.keeps_squares == shape_.keeps_squares && shape.layers == shape_.layers;
  }

  kernel::FilmView view() const {
    return {{sums_.data(), shape_.sum_count()},
            {counts_.data(), pixels()},
            {background_counts_.data(), pixels()},
            {active_pixels_.data(), active_count_},
            shape_.layers};
  }

  /// Sets a shape for which has_room_for() holds. A change of shape empties the film.
  void reshape(const kernel::FilmShape& shape, const Stream& stream);

  /// Uploads the list of active pixels. Unless the list is empty, the film must keep sums of squares.
  void set_active_pixels(std::span<const uint32_t> pixels, const Stream& stream);

  void clear(const Stream& stream);
  void upload(const Film& film, const Stream& stream);
  Film download(const Stream& stream) const;

  /// Resolves the film on the device, and copies one value of every pixel to the memory of the host or the device.
  void resolve(kernel::FilmValue value, std::span<uint32_t> output, const Stream& stream);

 private:
  kernel::FilmShape shape_;
  uint32_t active_count_ = 0;
  DeviceBuffer<uint32_t> active_pixels_;
  DeviceBuffer<kernel::FixedSum> sums_;
  DeviceBuffer<uint32_t> counts_;
  DeviceBuffer<uint32_t> background_counts_;
  DeviceBuffer<uint32_t> staging_;
};

/// Fills `words` with a value of the pixels from `first_pixel` on.
void launch_resolve(kernel::FilmView film, kernel::FilmValue value, uint32_t first_pixel, Span<uint32_t> words,
                    cudaStream_t stream);

}  // namespace twinray::cuda
