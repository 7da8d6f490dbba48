#include "base/image/picture.h"

#include <tbb/parallel_for.h>

#include <cstring>

#include "base/image/tone_map.h"

namespace twinray {
namespace {

std::vector<uint8_t> bytes_of_each_pixel(const Image& image, auto bytes_of) {
  constexpr size_t size = sizeof(bytes_of(size_t{}));
  std::vector<uint8_t> bytes(image.pixels().size() * size);
  tbb::parallel_for(size_t{0}, image.pixels().size(), [&](size_t pixel) {
    const auto channels = bytes_of(pixel);
    std::memcpy(&bytes[pixel * size], &channels, size);
  });
  return bytes;
}

}  // namespace

std::vector<uint8_t> opaque_picture_of(const Image& image, const Display& display) {
  static_assert(sizeof(Rgb8) == 3);
  const ToneMap tone_map(display);
  return bytes_of_each_pixel(image, [&](size_t pixel) { return tone_map.to_bytes(image.pixels()[pixel]); });
}

std::vector<uint8_t> picture_of(const Image& image, const Display& display) {
  if (image.alpha().empty()) return opaque_picture_of(image, display);
  const ToneMap tone_map(display);
  return bytes_of_each_pixel(image, [&](size_t pixel) {
    const auto alpha = static_cast<uint8_t>(rint(255 * clamp(image.alpha()[pixel], 0.0f, 1.0f)));
    return glm::vec<4, uint8_t>(tone_map.to_bytes(image.straight_color(pixel)), alpha);
  });
}

}  // namespace twinray
