#include "cuda/device_film.h"

namespace twinray::cuda {
namespace {

/// The size of the staging buffer through which the means are downloaded.
constexpr uint32_t staged_pixels = 1U << 20;

}  // namespace

DeviceFilm::DeviceFilm(DeviceMemory& memory, const kernel::FilmShape& shape, const Stream& stream)
    : shape_(shape),
      active_pixels_(memory, shape.keeps_squares ? pixels() : 0),
      sums_(memory, shape.sum_count()),
      counts_(memory, pixels()),
      background_counts_(memory, pixels()),
      staging_(memory, min(pixels(), staged_pixels)) {
  clear(stream);
}

uint64_t DeviceFilm::bytes_for(const kernel::FilmShape& shape) {
  return shape.sum_count() * sizeof(kernel::FixedSum) +
         shape.pixels() * sizeof(uint32_t) * (shape.keeps_squares ? 3 : 2) +
         min(shape.pixels(), staged_pixels) * sizeof(Rgb);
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

void DeviceFilm::download_alpha(std::span<float> alpha, const Stream& stream) const {
  constexpr std::string_view doing = "downloading the image's alpha";
  Film film;
  film.shape = {.width = pixels(), .height = 1};
  film.counts = film.background_counts = std::vector<uint32_t>(pixels());
  counts_.download(film.counts, stream, doing);
  background_counts_.download(film.background_counts, stream, doing);
  wait_for(stream, doing);
  for (uint32_t pixel = 0; pixel < pixels(); ++pixel) alpha[pixel] = film.view().alpha(pixel);
}

void DeviceFilm::download_means(std::span<Rgb> means, const Stream& stream) {
  constexpr std::string_view doing = "downloading the image";
  for (uint32_t first = 0; first < pixels(); first += staging_.size()) {
    const uint32_t count = min(staging_.size(), pixels() - first);
    launch_means(view(), first, {staging_.data(), count}, stream.get());
    staging_.download(means.subspan(first, count), stream, doing);
  }
  wait_for(stream, doing);
}

void DeviceFilm::copy_means_to(std::span<Rgb> means, const Stream& stream) const {
  launch_means(view(), 0, {means.data(), pixels()}, stream.get());
  wait_for(stream, "averaging the film");
}

}  // namespace twinray::cuda
