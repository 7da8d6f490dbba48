#include "app/viewer/live/difference.h"

#include <tbb/parallel_for.h>

#include "base/image/compare/comparison.h"
#include "base/image/image_file.h"
#include "base/image/tone_map.h"
#include "base/lowercase.h"

namespace twinray::viewer {
namespace {

Rgb gaps_in_radiance(Rgb a, Rgb b) {
  // A shader may take a denormal number for 0.
  const auto gap = [&](int channel) {
    const float exact = abs_error_between(a[channel], b[channel]);
    return exact > 0 ? max(exact, std::numeric_limits<float>::min()) : 0;
  };
  return {gap(0), gap(1), gap(2)};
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
  const StoredImage stored = read_stored_image(path);
  return {path.filename(), linear_image(stored), stored.is_encoded};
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
