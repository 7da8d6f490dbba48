#include "base/image/identity.h"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "base/error.h"
#include "base/hasher.h"

namespace twinray {

static_assert(std::endian::native == std::endian::little && sizeof(Rgb) == 3 * sizeof(float));

std::string image_hash(const Image& image) {
  return Hasher().add(std::array{image.width(), image.height()}).add(image.pixels()).add(image.alpha()).text();
}

void require_same_size(const Image& a, const Image& b) {
  if (a.width() == b.width() && a.height() == b.height()) return;
  throw InputError(
      fmt::format("the images differ in size: {}x{} and {}x{}", a.width(), a.height(), b.width(), b.height()));
}

uint64_t count_differing_pixels(const Image& a, const Image& b) {
  require_same_size(a, b);
  const auto bits_at = [](const Image& image, size_t pixel) {
    return std::bit_cast<std::array<uint32_t, 4>>(Vec4(image.pixels()[pixel], image.alpha_at(pixel)));
  };
  uint64_t count = 0;
  for (size_t pixel = 0; pixel < a.pixels().size(); ++pixel) {
    if (has_nan(a.pixels()[pixel]) || bits_at(a, pixel) != bits_at(b, pixel)) ++count;
  }
  return count;
}

}  // namespace twinray
