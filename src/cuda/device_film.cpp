#include "cuda/device_film.h"

namespace twinray::cuda {
namespace {

/// The size of the staging buffer through which the film is resolved.
constexpr uint32_t staged_pixels = 1U << 20;

uint32_t staged_words(const kernel::FilmShape& shape) {
  return max(3 * min(shape.pixels(), staged_pixels), channels_in(kernel::FilmValue::light_groups, shape.layers));
}

}  // namespace

DeviceFilm::DeviceFilm(DeviceMemory& memory, const kernel::FilmShape& shape, const Stream& stream)
    : shape_(shape),
      active_pixels_(memory, shape.keeps_squares ? pixels() : 0),
      sums_(memory, shape.sum_count()),
      counts_(memory, pixels()),
      background_counts_(memory, pixels()),
      staging_(memory, staged_words(shape)) {
  clear(stream);
}

uint64_t DeviceFilm::bytes_for(const kernel::FilmShape& shape) {
  return shape.sum_count() * sizeof(kernel::FixedSum) +
         shape.pixels() * sizeof(uint32_t) * (shape.keeps_squares ? 3 : 2) + staged_words(shape) * sizeof(uint32_t);
}

void DeviceFilm::reshape(const kernel::FilmShape& shape, const Stream& stream) {
  if (std::exchange(shape_, shape) != shape) clear(stream);
}

void DeviceFilm::set_active_pixels(std::span<const uint32_t> pixels, const Stream& stream) {
  constexpr std::string_view doing = "choosing pixels";
  active_count_ = static_cast<uint32_t>(pixels.size());
  if (pixels.empty()) return;
  active_pixels_.upload(pixels, 0, stream, doing);
  wait_for(stream, doing);
}

void DeviceFilm::clear(const Stream& stream) {
  constexpr std::string_view doing = "clearing the film";
  sums_.zero(stream, doing);
  counts_.zero(stream, doing);
  background_counts_.zero(stream, doing);
  wait_for(stream, doing);
}

void DeviceFilm::upload(const Film& film, const Stream& stream) {
  constexpr std::string_view doing = "uploading the film";
  sums_.upload(film.sums, 0, stream, doing);
  counts_.upload(film.counts, 0, stream, doing);
  background_counts_.upload(film.background_counts, 0, stream, doing);
  wait_for(stream, doing);
}

Film DeviceFilm::download(const Stream& stream) const {
  constexpr std::string_view doing = "downloading the film";
  Film film(shape_);
  sums_.download(film.sums, stream, doing);
  counts_.download(film.counts, stream, doing);
  background_counts_.download(film.background_counts, stream, doing);
  wait_for(stream, doing);
  return film;
}

void DeviceFilm::resolve(kernel::FilmValue value, std::span<uint32_t> output, const Stream& stream) {
  constexpr std::string_view doing = "downloading the image";
  const uint32_t channels = channels_in(value, shape_.layers);
  for (uint32_t first = 0, count = 0; first < pixels(); first += count) {
    count = min(staging_.size() / channels, pixels() - first);
    launch_resolve(view(), value, first, {staging_.data(), count * channels}, stream.get());
    staging_.download(output.subspan(size_t{first} * channels, size_t{count} * channels), stream, doing);
  }
  wait_for(stream, doing);
}

}  // namespace twinray::cuda
