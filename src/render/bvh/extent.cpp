#include "render/bvh/extent.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

namespace twinray::bvh {

Extent extent_of(std::span<const Bounds> boxes) {
  const auto join = [](Extent first, const Extent& second) {
    first.bounds.extend(second.bounds);
    first.count += second.count;
    return first;
  };
  const auto add_range = [&](const tbb::blocked_range<size_t>& range, Extent extent) {
    for (const Bounds& box : boxes.subspan(range.begin(), range.size())) {
      if (!box.is_empty()) extent = join(extent, {box, 1});
    }
    return extent;
  };
  return tbb::parallel_reduce(tbb::blocked_range<size_t>(0, boxes.size(), 16384), Extent{}, add_range, join);
}

}  // namespace twinray::bvh
