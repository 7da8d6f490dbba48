#pragma once

#include <functional>
#include <span>
#include <vector>

#include "render/kernel/accel/wide_node.h"

namespace twinray {

/// A tree of wide nodes, level by level from its root. Its indices count from its own first node and first primitive.
struct WideBvh {
  std::vector<kernel::WideNode> nodes;
  std::vector<uint32_t> primitives;  ///< In leaf order: indices of the boxes that it was built from.
  Bounds bounds;
};

struct SahCosts {
  float primitive = 0.5f;  ///< Of testing one, in visits of a node.
  uint32_t primitives_per_slot = kernel::WideNode::primitives_per_slot;
};

/// Builds on the host, with a result that does not depend on the number of threads. Empty boxes are left out, and the
/// rest must be finite and fewer than 2^30. There is always a root, and no leaf lies deeper than max_tree_depth.
WideBvh build_bvh(std::span<const Bounds> boxes, const SahCosts& costs = {});

/// That, or a way to get the same tree sooner. Several threads may call it at once.
using BvhBuilder = std::function<WideBvh(std::span<const Bounds>, const SahCosts&)>;

}  // namespace twinray
