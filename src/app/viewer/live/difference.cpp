#include "app/viewer/live/difference.h"

#include <tbb/parallel_for.h>

#include <bit>

#include "base/image/image_file.h"
#include "base/image/tone_map.h"
#include "base/read_file.h"

namespace twinray::viewer {
namespace {

float gap_in_radiance(float a, float b) {
  if (is_nan(a) || is_nan(b)) return infinity;
  if (std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b)) return 0;
  return max(abs(a - b), std::numeric_limits<float>::min());  // Even for zeros of opposite signs.
}

Rgb gaps_in_radiance(Rgb a, Rgb b) {
  return {gap_in_radiance(a.r, b.r), gap_in_radiance(a.g, b.g), gap_in_radiance(a.b, b.b)};
}

/// `gaps_at` takes the index of a pixel.
Difference measure(const Image& image, auto gaps_at) {
  Difference difference{.gaps = Image(image.width(), image.height())};
  const std::span<Rgb> gaps = difference.gaps.pixels();
  tbb::parallel_for(size_t{0}, gaps.size(), [&](size_t pixel) { gaps[pixel] = gaps_at(pixel); });
  for (const Rgb gap : gaps) {
    if (!is_zero(gap)) ++difference.differing_pixels;
    difference.largest_gap = max(difference.largest_gap, max_component(gap));
  }
  return difference;
}

}  // namespace

Reference read_reference(const std::filesystem::path& path) {
  const std::string extension = lowercase_extension(path);
  return {path.filename(), read_image(path), extension == ".png" || extension == ".jpg" || extension == ".jpeg"};
}

Difference difference_between(const Image& a, const Image& b) {
  return measure(a, [&](size_t pixel) { return gaps_in_radiance(a.pixels()[pixel], b.pixels()[pixel]); });
}

std::optional<Difference> difference_from(const Reference& reference, const Image& render, const Display& display) {
  if (reference.image.width() != render.width() || reference.image.height() != render.height()) return std::nullopt;
  if (!reference.is_for_display) return difference_between(render, reference.image);

  const ToneMap develop(display);
  const ToneMap encode_again(Display{});
  const bool is_straight = lowercase_extension(reference.name) == ".png";
  return measure(render, [&](size_t pixel) {
    const Rgb radiance = is_straight ? render.straight_color(pixel) : render.pixels()[pixel];
    const Rgb decoded = reference.image.pixels()[pixel];
    return abs(Rgb(develop.to_bytes(radiance)) - Rgb(encode_again.to_bytes(decoded))) / 255.0f;
  });
}

}  // namespace twinray::viewer
