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

TWINRAY_HD uint32_t lowest_bit(uint32_t bits) { return bits & (0U - bits); }

TWINRAY_HD uint32_t reverse_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __brev(bits);
#else
  bits = (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
  bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
  bits = (bits & 0x0f0f0f0fU) << 4 | (bits >> 4 & 0x0f0f0f0fU);
  return __builtin_bswap32(bits);
#endif
}

/// A bijective hash in which every input bit affects every output bit (the constants of Wellons's "lowbias32").
TWINRAY_HD uint32_t mix_bits(uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352dU;
  bits = (bits ^ bits >> 15) * 0x846ca68bU;
  return bits ^ bits >> 16;
}

}  // namespace twinray
