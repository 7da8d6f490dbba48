#pragma once

#include <atomic>

#include "base/math/scalar.h"

// Relaxed atomic operations on plain integers, for host and device.

namespace twinray {

/// The 64-bit type that CUDA's atomics take. It is as wide as uint64_t, but may be a distinct type.
using Atomic64 = unsigned long long;

/// Adds `amount` to `target`, and returns the previous value.
template <std::unsigned_integral T>
TWINRAY_HD T atomic_add(T& target, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&target, amount);
#else
  return std::atomic_ref(target).fetch_add(amount, std::memory_order_relaxed);
#endif
}

template <typename Word>
TWINRAY_HD void atomic_min(Word& target, Word value) {
#ifdef __CUDA_ARCH__
  atomicMin(&target, value);
#else
  const std::atomic_ref shared(target);
  Word seen = shared.load(std::memory_order_relaxed);
  while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
}

}  // namespace twinray
