#pragma once

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/huge_pages.h"
#include "render/bvh/morton.h"

namespace twinray::bvh {

/// The executor that runs the BVH builder on the CPU's threads. Its functions define the interface of an executor.
class HostExecutor {
 public:
  /// A loop with fewer iterations than this leaves threads idle, so it pays to split each iteration into parts.
  static constexpr uint32_t enough_iterations = 1;

  template <typename T>
  class Array {
   public:
    explicit Array(uint32_t size) : items_(std::allocator<T>().allocate(size), {size}) {
      prefer_huge_pages(items_.get(), size * sizeof(T));
    }

    T* data() const { return items_.get(); }
    uint32_t size() const { return items_.get_deleter().size; }
    Span<T> span() const { return {data(), size()}; }

   private:
    struct Free {
      uint32_t size;

      void operator()(T* items) const { std::allocator<T>().deallocate(items, size); }
    };

    std::unique_ptr<T, Free> items_;
  };

  /// Returns an array of uninitialised items.
  template <typename T>
  static Array<T> allocate(uint32_t size) {
    return Array<T>(size);
  }

  /// Copies the first `count` items to the host.
  template <typename T>
  static std::vector<T> download(Span<T> items, uint32_t count) {
    return {items.data(), items.data() + count};
  }

  /// Calls step(index) for each index below the count, in any order.
  static void for_each(uint32_t count, auto step) {
    tbb::parallel_for(tbb::blocked_range(0U, count, 128), [&](const auto& range) {
      const auto own = step;  // A local copy lets the captures stay in registers.
      for (uint32_t index = range.begin(); index < range.end(); ++index) own(index);
    });
  }

  /// The total of a prefix sum. A device may still be working on it, so it is best read after launching the next step.
  /// Only the totals of the last two prefix sums can be read.
  struct Total {
    uint32_t value;

    uint32_t get() const { return value; }
  };

  /// Fills the first `size` of `sums` with the exclusive prefix sum of the step count_of(index).
  static Total exclusive_scan(Span<uint32_t> sums, uint32_t size, auto count_of) {
    for_each(size, [=](uint32_t index) { sums[index] = count_of(index); });
    uint32_t sum = 0;
    for (uint32_t index = 0; index < size; ++index) sum += std::exchange(sums[index], sum);
    return {sum};
  }

  /// Returns the indices of the codes, sorted by code and then by index.
  static Array<uint32_t> sorted_indices(Array<MortonCode> codes) {
    struct Entry {
      uint64_t upper_half;
      uint32_t index;
    };
    const Span<MortonCode> code_of = codes.span();
    const Array<Entry> entries(codes.size());
    for_each(codes.size(),
             [&](uint32_t index) { entries.span()[index] = {static_cast<uint64_t>(code_of[index] >> 64), index}; });
    tbb::parallel_sort(entries.data(), entries.data() + entries.size(), [&](const Entry& a, const Entry& b) {
      if (a.upper_half != b.upper_half) return a.upper_half < b.upper_half;
      return std::pair(code_of[a.index], a.index) < std::pair(code_of[b.index], b.index);
    });
    Array<uint32_t> order(codes.size());
    for_each(codes.size(), [&](uint32_t index) { order.span()[index] = entries.span()[index].index; });
    return order;
  }
};

}  // namespace twinray::bvh
