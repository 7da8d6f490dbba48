#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/huge_pages.h"
#include "base/math/span.h"

namespace twinray {

/// Replaces std::vector for arrays of plain records that may take gigabytes. It grows by realloc(), which moves large
/// blocks without copying them, and it zeroes new pages on all threads.
template <typename T>
class GrowingArray {
 public:
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::max_align_t));

  GrowingArray() = default;
  GrowingArray(GrowingArray&& other) noexcept { swap(other); }
  ~GrowingArray() { std::free(records_); }

  GrowingArray(const GrowingArray& other) {
    resize(other.size_);
    std::copy_n(other.records_, size_, records_);
  }

  GrowingArray& operator=(GrowingArray other) noexcept {
    swap(other);
    return *this;
  }

  uint32_t size() const { return size_; }
  const T* data() const { return records_; }
  const T* begin() const { return records_; }
  const T* end() const { return records_ + size_; }
  const T& operator[](uint32_t index) const { return Span(records_, size_)[index]; }
  T& operator[](uint32_t index) { return Span(records_, size_)[index]; }

  /// New records are zero.
  void resize(uint32_t count) {
    constexpr uint32_t grain = (1U << 18) / sizeof(T);
    if (count > capacity_) reserve(size_t{count} + count / 2);  // Spare capacity is free until it is touched.
    tbb::parallel_for(tbb::blocked_range(min(size_, count), count, grain), [&](const auto& range) {
      std::memset(static_cast<void*>(records_ + range.begin()), 0, range.size() * sizeof(T));
    });
    size_ = count;
  }

 private:
  void reserve(size_t capacity) {
    void* const moved = std::realloc(static_cast<void*>(records_), capacity * sizeof(T));
    if (moved == nullptr) throw std::bad_alloc();
    records_ = static_cast<T*>(moved);
    capacity_ = capacity;
    prefer_huge_pages(moved, capacity * sizeof(T));
  }

  void swap(GrowingArray& other) noexcept {
    std::swap(records_, other.records_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  T* records_ = nullptr;
  uint32_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace twinray
