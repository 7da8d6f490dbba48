#pragma once

#include <algorithm>
#include <map>

#include "render/flatten/storage/versioned_array.h"

namespace twinray {

/// A first-fit allocator of runs within an array. It reuses released runs, so that one mesh can change while the data
/// of the others stay in place.
template <typename T>
class Pool {
 public:
  explicit Pool(VersionedArray<T>& array) : array_(&array) {}

  VersionedArray<T>& array() { return *array_; }

  /// Takes the first free run that fits, or else grows the array.
  Run allocate(uint32_t count) {
    if (count == 0) return {};
    const auto gap = std::ranges::find_if(
        gaps_, [&](const auto& run) { return run.second >= count || run.first + run.second == array_->size(); });
    Run run{array_->size(), count};
    if (gap != gaps_.end()) {
      run.first = gap->first;
      if (gap->second > count) gaps_[run.end()] = gap->second - count;
      gaps_.erase(gap);
    }
    array_->resize(max(array_->size(), run.end()));
    return run;
  }

  void release(Run run) {
    if (run.count == 0) return;
    if (const auto after = gaps_.find(run.end()); after != gaps_.end()) {
      run.count += after->second;
      gaps_.erase(after);
    }
    const auto next = gaps_.lower_bound(run.first);
    if (next != gaps_.begin() && std::prev(next)->first + std::prev(next)->second == run.first) {
      std::prev(next)->second += run.count;
    } else {
      gaps_[run.first] = run.count;
    }
  }

 private:
  VersionedArray<T>* array_;
  std::map<uint32_t, uint32_t> gaps_;  ///< The free runs, as a map from first index to count. No two touch.
};

}  // namespace twinray
