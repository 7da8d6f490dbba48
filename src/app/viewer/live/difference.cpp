#include "app/viewer/live/difference.h"

#include <tbb/parallel_for.h>

#include "base/image/color/tone_map.h"
#include "base/image/compare/comparison.h"
#include "base/image/image_file.h"
#include "base/lowercase.h"

namespace twinray::viewer {
namespace {

Rgb radiance_errors(Rgb a, Rgb b) {
  // A shader may flush a denormal to 0, so round such errors up.
  const auto error = [&](int channel) {
    const float exact = abs_error_between(a[channel], b[channel]);
    return exact > 0 ? max(exact, std::numeric_limits<float>::min()) : 0;
  };
  return {error(0), error(1), error(2)};
}

/// Builds a Difference of the image's size. `errors_at` maps a pixel's index to its errors.
Difference measure(const Image& image, auto errors_at) {
  Difference difference{.errors = Image(image.width(), image.height())};
  const std::span<Rgb> errors = difference.errors.pixels();
  tbb::parallel_for(size_t{0}, errors.size(), [&](size_t pixel) { errors[pixel] = errors_at(pixel); });
  for (const Rgb error : errors) {
    if (!is_zero(error)) ++difference.differing_pixels;
    difference.max_error = max(difference.max_error, max_component(error));
  }
  return difference;
}

}  // namespace

Reference read_reference(const std::filesystem::path& path) {
  const StoredImage stored = read_stored_image(path);
  return {path.filename(), linear_image(stored), stored.is_encoded};
}

Difference difference_between(const Image& a, const Image& b) {
  return measure(a, [&](size_t pixel) { return radiance_errors(a.pixels()[pixel], b.pixels()[pixel]); });
}

std::optional<Difference> difference_from(const Reference& reference, const Image& render, const Display& display) {
  if (reference.image.width() != render.width() || reference.image.height() != render.height()) return std::nullopt;
  if (!reference.is_for_display) return difference_between(render, reference.image);

  const ToneMap tone_map(display);
  const ToneMap encode_again(Display{});
  const bool is_straight = lowercase_extension(reference.name) == ".png";
  return measure(render, [&](size_t pixel) {
    const Rgb radiance = is_straight ? render.straight_color(pixel) : render.pixels()[pixel];
    const Rgb decoded = reference.image.pixels()[pixel];
    return abs(Rgb(tone_map.to_bytes(radiance)) - Rgb(encode_again.to_bytes(decoded))) / 255.0f;
  });
}

}  // namespace twinray::viewer
