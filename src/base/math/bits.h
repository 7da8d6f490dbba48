#pragma once

#include <bit>

#include "base/math/scalar.h"

namespace twinray {

/// std::bit_cast, which nvcc does not offer on the device.
template <typename To, typename From>
  requires(sizeof(To) == sizeof(From))
TWINRAY_HD To bit_cast(const From& from) {
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

TWINRAY_HD uint32_t count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// Reverses the bits within each byte. `Word` is a 32-bit word or a SIMD vector of them.
template <typename Word>
TWINRAY_HD Word reverse_bits_of_each_byte(Word bits) {
  bits = (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
  bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
  return (bits & 0x0f0f0f0fU) << 4 | (bits >> 4 & 0x0f0f0f0fU);
}

TWINRAY_HD uint32_t reverse_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __brev(bits);
#else
  return __builtin_bswap32(reverse_bits_of_each_byte(bits));
#endif
}

#ifndef __CUDACC__
/// Eight words in one of the host's SIMD registers.
using Words = uint32_t __attribute__((vector_size(32)));

inline Words reverse_bits(Words bits) {
  using Bytes = char __attribute__((vector_size(sizeof(Words))));
#ifdef __AVX2__
  constexpr Bytes reversed_nibbles{0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15,
                                   0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
  const auto look_up = [&](Words nibbles) {
    return bit_cast<Words>(__builtin_ia32_pshufb256(reversed_nibbles, bit_cast<Bytes>(nibbles & 0x0f0f0f0fU)));
  };
  const auto bytes = bit_cast<Bytes>(look_up(bits) << 4 | look_up(bits >> 4));
#else
  const auto bytes = bit_cast<Bytes>(reverse_bits_of_each_byte(bits));
#endif
  return bit_cast<Words>(__builtin_shufflevector(bytes, bytes, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12, 19,
                                                 18, 17, 16, 23, 22, 21, 20, 27, 26, 25, 24, 31, 30, 29, 28));
}
#endif

/// A bijective hash in which every input bit affects every output bit (the constants of Wellons's "lowbias32").
template <typename Word>
TWINRAY_HD Word mix_bits(Word bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352dU;
  bits = (bits ^ bits >> 15) * 0x846ca68bU;
  return bits ^ bits >> 16;
}

}  // namespace twinray
