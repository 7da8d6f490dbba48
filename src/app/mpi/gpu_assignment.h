#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace twinray::mpi {

struct GpuAssignment {
  uint32_t index = 0;  ///< The GPU's index among those that the rank sees.
  /// Whether this is the first rank to get that GPU. It is false for a rank that sees none.
  bool is_first = false;
};

/// Spreads ranks over GPUs, given the UUIDs of those that each sees. An index would not do: a scheduler may show each
/// rank another GPU as its GPU 0. The ranks with the least choice choose first.
inline std::vector<GpuAssignment> assign_gpus(std::span<const std::vector<std::string>> visible) {
  std::vector<size_t> order(visible.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t rank) { return visible[rank].size(); });

  std::map<std::string, uint32_t> users;
  std::vector<GpuAssignment> assignments(visible.size());
  for (const size_t rank : order) {
    const std::vector<std::string>& gpus = visible[rank];
    const auto least_used = std::ranges::min_element(gpus, {}, [&](const std::string& uuid) { return users[uuid]; });
    if (least_used != gpus.end())
      assignments[rank] = {static_cast<uint32_t>(least_used - gpus.begin()), users[*least_used]++ == 0};
  }
  return assignments;
}

}  // namespace twinray::mpi
