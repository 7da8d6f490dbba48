#pragma once

#include <initializer_list>

#include "base/math/bits.h"
#include "base/math/portable.h"
#include "base/math/vector.h"

namespace twinray::kernel {

/// The first three dimensions of a Sobol sequence, with the digits of a point reversed: bit 0 is worth a half.
///
/// Read the bits of the index as a polynomial over GF(2). Each dimension writes that polynomial in powers of its own
/// irreducible one: x, which leaves the index as it is, x + 1, and x^2 + x + 1. Squaring such a polynomial only spreads
/// its terms, so the expansion can halve its blocks five times over, with no table and no loop over the bits.
namespace sobol {

template <typename Word>
TWINRAY_HD Word second_dimension(Word index) {
  index ^= index >> 16;
  index ^= index >> 8 & 0x00ff00ffU;
  index ^= index >> 4 & 0x0f0f0f0fU;
  index ^= index >> 2 & 0x33333333U;
  return index ^ (index >> 1 & 0x55555555U);
}

template <typename Word>
TWINRAY_HD Word third_dimension(Word index) {
  // Long division of every block of four digits, each `width` bits wide, by y^2 + y + 1.
  const auto divide = [&](uint32_t top_digits, uint32_t width) {
    for (const uint32_t leading : {top_digits, top_digits >> width}) {
      const Word quotient = index & leading;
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

/// The random numbers of one sampler dimension: a 2D sample, and a 1D sample for a discrete choice. The three numbers
/// are stratified together.
struct Draw {
  Vec2 point;       ///< Each coordinate is in [0, 1).
  uint32_t choice;  ///< A fraction of 2^32: 24 bits would be too few to choose among millions of lights.

  TWINRAY_HD static float to_unit(uint32_t fraction) { return static_cast<float>(fraction >> 8) * 0x1p-24f; }
  TWINRAY_HD static Draw of(uint32_t x, uint32_t y, uint32_t choice) { return {{to_unit(x), to_unit(y)}, choice}; }
  TWINRAY_HD float unit_choice() const { return to_unit(choice); }
};

/// Returns true with the given probability, and remaps `random` to [0, 1) so that it can be used again.
TWINRAY_HD bool choose_first(float probability, float& random) {
  const bool is_first = random < probability;
  random = min(is_first ? random / probability : (random - probability) / (1 - probability), 1 - unit_roundoff);
  return is_first;
}

/// Random numbers as a function of seed, pixel, sample and dimension, and of nothing else.
///
/// Each dimension is the Sobol sequence under its own Owen scrambling, in its own order (Burley, "Practical
/// Hash-based Owen Scrambling", 2020). Any run of 2^k samples that starts at a multiple of 2^k is stratified.
class Sampler {
 public:
  TWINRAY_HD Sampler(uint32_t seed, uint32_t pixel, uint32_t sample)
      : pixel_key_(pixel_key(seed, pixel)), reversed_sample_(reverse_bits(sample)) {}

  /// The numbers of a Draw as fractions of 2^32. `Word` is an integer for one sample, or a SIMD vector for several.
  template <typename Word>
  struct Fractions {
    Word x, y, choice;
  };

  template <typename Word>
  TWINRAY_HD static Word pixel_key(uint32_t seed, Word pixel) {
    return mix_bits(mix_bits(pixel) + mix_bits(~seed));
  }

  /// Computes the numbers of a dimension. The compiler removes the work for any that the caller does not use.
  template <typename Word>
  TWINRAY_HD static Fractions<Word> fractions(Word pixel_key, Word reversed_sample, uint32_t dimension) {
    const Word order_key = mix_bits(pixel_key + dimension * 0x9e3779b9U);
    const Word x_key = next_key(order_key);
    const Word y_key = next_key(x_key);
    const Word index = scramble(reversed_sample, order_key);
    return {scramble(index, x_key), scramble(sobol::second_dimension(index), y_key),
            scramble(sobol::third_dimension(index), next_key(y_key))};
  }

  TWINRAY_HD Draw draw(uint32_t dimension) const {
    const auto [x, y, choice] = fractions(pixel_key_, reversed_sample_, dimension);
    return Draw::of(x, y, choice);
  }

  /// Returns 32 unstratified random bits, to seed a hash where a ray needs any number of decisions, as in alpha tests.
  TWINRAY_HD uint32_t key(uint32_t dimension) const {
    return mix_bits(mix_bits(pixel_key_ ^ dimension * 0x85ebca6bU) + reversed_sample_);
  }

 private:
  template <typename Word>
  TWINRAY_HD static Word next_key(Word key) {
    return (key ^ key >> 15) * 0x846ca68bU + 1;
  }

  /// Owen scrambling: takes reversed digits and returns them in order, each flipped by a hash of those before it. The
  /// constants are from Vegdahl, "Building a Better LK Hash" (2021).
  template <typename Word>
  TWINRAY_HD static Word scramble(Word digits, Word key) {
    digits ^= digits * 0x3d20adeaU;
    digits = (digits + key) * (key >> 16 | 1);
    digits ^= digits * 0x05526c56U;
    digits ^= digits * 0x53a22864U;
    return reverse_bits(digits);
  }

  uint32_t pixel_key_;
  uint32_t reversed_sample_;
};

/// Mixes the bits of a vector into a key.
TWINRAY_HD uint32_t hash_of(uint32_t key, Vec3 vector) {
  for (const float coordinate : {vector.x, vector.y, vector.z})
    key = mix_bits(key + bit_cast<uint32_t>(coordinate) + 1);
  return key;
}

/// Any number of unstratified random numbers from one key, for walks whose length is not known ahead.
class RandomStream {
 public:
  TWINRAY_HD explicit RandomStream(uint32_t key) : state_(key), salt_(mix_bits(~key)) {}

  TWINRAY_HD float next() { return Draw::to_unit(mix_bits((state_ += 0x9e3779b9U) ^ salt_)); }

  /// The optical depth of a free flight.
  TWINRAY_HD float next_exponential() { return -portable::log(1 - next()); }

  /// Russian roulette for a weight that has fallen below `least`. Returns the factor on it, which is 0 if it loses.
  TWINRAY_HD float roulette(float weight, float least) {
    if (weight >= least) return 1;
    return next() * least < weight ? least / weight : 0;
  }

 private:
  uint32_t state_;
  uint32_t salt_;  ///< Without it, all streams would be parts of one.
};

/// The layout of the sampler's dimensions. The camera and every bounce own a block of fixed size, so that a path's
/// later numbers do not depend on how many it used before. The blocks have room to spare.
namespace dimension {

inline constexpr uint32_t block = 8;
inline constexpr uint32_t filter = 0;  ///< The pixel filter. The draw's `choice` is the time, for motion blur.
inline constexpr uint32_t lens = 1;
inline constexpr uint32_t wavelength = 2;

TWINRAY_HD uint32_t first_of(uint32_t bounce) { return (bounce + 1) * block; }

}  // namespace dimension

/// The dimensions within a bounce's block: for next-event estimation (NEE), BSDF or phase function sampling, Russian
/// roulette, the free-flight distance in a medium, the choice of a mixed material's part, passing an object that casts
/// no shadow, and ambient occlusion. Before shading uses a number that it did not, the CPU's DrawTable::fill() must
/// compute it.
enum class Purpose : uint32_t { light, scatter, roulette, free_flight, mix, pass, occlusion };

/// The random numbers of one bounce, each computed on demand.
class BounceDraws {
 public:
  TWINRAY_HD BounceDraws(Sampler sampler, uint32_t bounce) : sampler_(sampler), first_(dimension::first_of(bounce)) {}

  TWINRAY_HD Draw operator[](Purpose purpose) const { return sampler_.draw(first_ + static_cast<uint32_t>(purpose)); }

 private:
  Sampler sampler_;
  uint32_t first_;
};

}  // namespace twinray::kernel
