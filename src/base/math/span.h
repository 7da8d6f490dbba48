#pragma once

#include <cassert>

#include "base/math/scalar.h"

namespace twinray {

/// An index that was out of range.
struct Overrun {
  const void* array;
  uint32_t label;
  uint32_t size;
  uint32_t index;
};

#if defined(TWINRAY_CHECKED) && defined(__CUDACC__)
/// Reports it to the host, and ends the kernel.
[[noreturn]] static __device__ __noinline__ void stop_at(Overrun overrun);
#endif

/// A view of an array in host or device memory. Kernels reach every buffer through it, so a file that defines
/// TWINRAY_CHECKED before its includes gets kernels that check every access. On the host they throw Overrun.
template <typename T>
class Span {
 public:
  Span() = default;

  /// The label says which buffer it is, where the address could not: an empty one has none.
  TWINRAY_HD Span(T* data, uint32_t size, uint32_t label = 0) : data_(data), size_(size), label_(label) {}

  TWINRAY_HD T& operator[](uint32_t index) const {
#ifndef TWINRAY_CHECKED
    assert(index < size_);
#elif defined(__CUDA_ARCH__)
    if (index >= size_) stop_at({data_, label_, size_, index});
#else
    if (index >= size_) throw Overrun{data_, label_, size_, index};
#endif
    return data_[index];
  }

  TWINRAY_HD T* data() const { return data_; }
  TWINRAY_HD uint32_t size() const { return size_; }
  TWINRAY_HD bool empty() const { return size_ == 0; }

  /// The elements from `first` on, if there are any.
  TWINRAY_HD Span from(uint32_t first) const {
    return first <= size_ ? Span(data_ + first, size_ - first, label_) : Span(data_, 0, label_);
  }

 private:
  T* data_ = nullptr;
  uint32_t size_ = 0;
  [[maybe_unused]] uint32_t label_ = 0;
};

}  // namespace twinray
