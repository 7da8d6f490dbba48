#pragma once

#include <initializer_list>

#include "base/math/bits.h"
#include "base/math/vector.h"

namespace twinray::kernel {

/// The first three dimensions of a Sobol sequence, with the digits of a point reversed: bit 0 is worth a half.
///
/// Read the bits of the index as a polynomial over GF(2). Each dimension writes that polynomial in powers of its own
/// irreducible one: x, which leaves the index as it is, x + 1, and x^2 + x + 1. Squaring such a polynomial only spreads
/// its terms, so the expansion can halve its blocks five times over, with no table and no loop over the bits.
namespace sobol {

TWINRAY_HD uint32_t second_dimension(uint32_t index) {
  index ^= index >> 16;
  index ^= index >> 8 & 0x00ff00ffU;
  index ^= index >> 4 & 0x0f0f0f0fU;
  index ^= index >> 2 & 0x33333333U;
  return index ^ (index >> 1 & 0x55555555U);
}

TWINRAY_HD uint32_t third_dimension(uint32_t index) {
  // Long division of every block of four digits, each `width` bits wide, by y^2 + y + 1.
  const auto divide = [&](uint32_t top_digits, uint32_t width) {
    for (const uint32_t leading : {top_digits, top_digits >> width}) {
      const uint32_t quotient = index & leading;
      index ^= quotient >> width ^ quotient >> 2 * width;
    }
  };
  divide(0xff000000U, 8);
  divide(0xf000f000U, 4);
  divide(0xc0c0c0c0U, 2);
  divide(0x88888888U, 1);
  return index;
}

}  // namespace sobol

/// A point in the unit square, and a third number for a discrete choice, which is stratified together with it.
struct Draw {
  Vec2 point;       ///< From 0 to just under 1.
  uint32_t choice;  ///< A fraction of 2^32: 24 bits would be too few to choose among millions of lights.

  TWINRAY_HD static float to_unit(uint32_t fraction) { return static_cast<float>(fraction >> 8) * 0x1p-24f; }
  TWINRAY_HD float unit_choice() const { return to_unit(choice); }
};

/// Random numbers as a function of seed, pixel, sample and dimension, and of nothing else.
///
/// Each dimension is the Sobol sequence under its own Owen scrambling, in its own order (Burley, "Practical
/// Hash-based Owen Scrambling", 2020). Any run of 2^k samples that starts at a multiple of 2^k is stratified.
class Sampler {
 public:
  TWINRAY_HD Sampler(uint32_t seed, uint32_t pixel, uint32_t sample)
      : pixel_key_(mix_bits(mix_bits(pixel) + mix_bits(~seed))), reversed_sample_(reverse_bits(sample)) {}

  /// Whatever part of the result goes unused costs nothing.
  TWINRAY_HD Draw draw(uint32_t dimension) const {
    const uint32_t order_key = mix_bits(pixel_key_ + dimension * 0x9e3779b9U);
    const uint32_t x_key = next_key(order_key);
    const uint32_t y_key = next_key(x_key);
    const uint32_t index = scramble(reversed_sample_, order_key);
    return {.point = {Draw::to_unit(scramble(index, x_key)),
                      Draw::to_unit(scramble(sobol::second_dimension(index), y_key))},
            .choice = scramble(sobol::third_dimension(index), next_key(y_key))};
  }

 private:
  TWINRAY_HD static uint32_t next_key(uint32_t key) { return (key ^ key >> 15) * 0x846ca68bU + 1; }

  /// Takes reversed digits and returns them in order, each flipped by a hash of those before it. The constants are
  /// from Vegdahl, "Building a Better LK Hash" (2021).
  TWINRAY_HD static uint32_t scramble(uint32_t digits, uint32_t key) {
    digits ^= digits * 0x3d20adeaU;
    digits = (digits + key) * (key >> 16 | 1);
    digits ^= digits * 0x05526c56U;
    digits ^= digits * 0x53a22864U;
    return reverse_bits(digits);
  }

  uint32_t pixel_key_;
  uint32_t reversed_sample_;
};

/// What each dimension is for. The camera and every bounce own a block of fixed size, so that a path's later numbers
/// do not depend on what it used before. The blocks have room for the lens, time and media.
namespace dimension {

inline constexpr uint32_t block = 8;
inline constexpr uint32_t filter = 0;

TWINRAY_HD uint32_t light(uint32_t bounce) { return (bounce + 1) * block; }
TWINRAY_HD uint32_t scatter(uint32_t bounce) { return light(bounce) + 1; }
TWINRAY_HD uint32_t roulette(uint32_t bounce) { return light(bounce) + 2; }

}  // namespace dimension

}  // namespace twinray::kernel
