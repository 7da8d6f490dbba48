#include "app/viewer/live/preview.h"

#include <tbb/parallel_for.h>

namespace twinray::viewer {
namespace {

uint32_t stretched(uint64_t index, uint32_t from, uint32_t to) {
  return static_cast<uint32_t>((2 * index + 1) * to / (uint64_t{2} * from));
}

}  // namespace

uint32_t preview_divisor(uint64_t pixels, double samples_per_second, uint32_t previous) {
  constexpr double default_pixels = 160 * 90;
  constexpr double min_pixels = 48 * 27;
  const double affordable = samples_per_second > 0 ? samples_per_second * seconds_per_frame : default_pixels;
  const double ideal = sqrt(static_cast<double>(pixels) / max(affordable, min_pixels));
  if (ideal > 0.65 * previous && ideal < 1.15 * previous) return previous;
  return static_cast<uint32_t>(max(std::ceil(ideal), 1.0));
}

void fill_from_previous_frame(Image& image, uint64_t first, const Image& previous) {
  const auto first_row = static_cast<uint32_t>(first / image.width());
  const auto fill = [&]<typename Value>(std::span<Value> plane, std::span<const Value> earlier) {
    tbb::parallel_for(first_row, plane.empty() || earlier.empty() ? first_row : image.height(), [&](uint32_t y) {
      const size_t row = size_t{stretched(y, image.height(), previous.height())} * previous.width();
      for (auto x = static_cast<uint32_t>(y == first_row ? first % image.width() : 0); x < image.width(); ++x)
        plane[size_t{y} * image.width() + x] = earlier[row + stretched(x, image.width(), previous.width())];
    });
  };
  fill(image.pixels(), previous.pixels());
  fill(image.alpha(), previous.alpha());
  fill(std::span(image.matte.coverage), std::span(previous.matte.coverage));
  fill(std::span(image.matte.background), std::span(previous.matte.background));
}

Image over_previous_frame(const Image& part, glm::uvec2 place, glm::uvec2 size, const Image& previous) {
  Image image(size.x, size.y);
  const auto compose = [&]<typename Value>(std::span<Value> whole, std::span<const Value> inside,
                                           std::span<const Value> around) {
    tbb::parallel_for(0U, whole.empty() ? 0 : size.y, [&](uint32_t y) {
      const size_t row = size_t{stretched(y, size.y, previous.height())} * previous.width();
      for (uint32_t x = 0; x < size.x; ++x) {
        const glm::uvec2 offset = glm::uvec2(x, y) - place;
        if (offset.x < part.width() && offset.y < part.height()) {
          whole[size_t{y} * size.x + x] = inside[size_t{offset.y} * part.width() + offset.x];
        } else if (!around.empty()) {
          whole[size_t{y} * size.x + x] = around[row + stretched(x, size.x, previous.width())];
        }
      }
    });
  };
  const auto compose_matte = [&](auto Image::Matte::* plane) {
    (image.matte.*plane).resize((part.matte.*plane).empty() ? 0 : image.pixels().size());
    compose(std::span(image.matte.*plane), std::span(part.matte.*plane), std::span(previous.matte.*plane));
  };
  compose(image.pixels(), part.pixels(), previous.pixels());
  if (!part.alpha().empty()) compose(image.add_alpha(), part.alpha(), previous.alpha());
  compose_matte(&Image::Matte::coverage);
  compose_matte(&Image::Matte::background);
  return image;
}

}  // namespace twinray::viewer
