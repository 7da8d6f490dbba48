#pragma once

#include <span>
#include <utility>
#include <vector>

#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io {

/// Compacts the indices that part of a mesh uses, numbering them from 0 in the order of their first use. After
/// restart() it serves the next part, in time proportional to that part's size.
class Renumbering {
 public:
  explicit Renumbering(size_t count) : numbers_(count, none) {}

  uint32_t operator()(uint32_t index) {
    if (index == none) return none;
    if (numbers_[index] == none) {
      numbers_[index] = static_cast<uint32_t>(used_.size());
      used_.push_back(index);
    }
    return numbers_[index];
  }

  template <typename Value>
  std::vector<Value> gather(const std::vector<Value>& values) const {
    std::vector<Value> gathered(values.empty() ? 0 : used_.size());
    for (size_t index = 0; index < gathered.size(); ++index) gathered[index] = values[used_[index]];
    return gathered;
  }

  std::span<const uint32_t> used() const { return used_; }
  uint32_t find(uint32_t index) const { return numbers_[index]; }

  void restart() {
    for (const uint32_t index : std::exchange(used_, {})) numbers_[index] = none;
  }

 private:
  static constexpr uint32_t none = PolygonMesh::none;

  std::vector<uint32_t> numbers_;
  std::vector<uint32_t> used_;
};

}  // namespace twinray::io
