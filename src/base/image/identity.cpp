#include "base/image/identity.h"

#include <fmt/format.h>
#define XXH_INLINE_ALL  // which allows a state on the stack
#include <xxhash.h>

#include <array>
#include <bit>
#include <functional>
#include <numeric>

#include "base/error.h"

namespace twinray {

static_assert(std::endian::native == std::endian::little && sizeof(Rgb) == 3 * sizeof(float));

std::string image_hash(const Image& image) {
  const std::array size{image.width(), image.height()};
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  XXH3_64bits_update(&state, size.data(), sizeof size);
  XXH3_64bits_update(&state, image.pixels().data(), image.pixels().size_bytes());
  return fmt::format("{:016x}", XXH3_64bits_digest(&state));
}

uint64_t count_differing_pixels(const Image& a, const Image& b) {
  if (a.width() != b.width() || a.height() != b.height()) {
    throw InputError(
        fmt::format("the images differ in size: {}x{} and {}x{}", a.width(), a.height(), b.width(), b.height()));
  }
  const auto differ = [](Rgb first, Rgb second) -> uint64_t {
    using Bits = std::array<uint32_t, 3>;
    return has_nan(first) || std::bit_cast<Bits>(first) != std::bit_cast<Bits>(second) ? 1 : 0;
  };
  return std::transform_reduce(a.pixels().begin(), a.pixels().end(), b.pixels().begin(), uint64_t{0}, std::plus(),
                               differ);
}

}  // namespace twinray
