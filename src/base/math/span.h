#pragma once

#include <cassert>

#include "base/math/scalar.h"

namespace twinray {

/// A view of an array in host or device memory. Kernels reach every buffer through it.
template <typename T>
class Span {
 public:
  Span() = default;
  TWINRAY_HD Span(T* data, uint32_t size) : data_(data), size_(size) {}

  TWINRAY_HD T& operator[](uint32_t index) const {
    assert(index < size_);
    return data_[index];
  }

  TWINRAY_HD T* data() const { return data_; }
  TWINRAY_HD uint32_t size() const { return size_; }
  TWINRAY_HD bool empty() const { return size_ == 0; }

 private:
  T* data_ = nullptr;
  uint32_t size_ = 0;
};

}  // namespace twinray
