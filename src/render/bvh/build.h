#pragma once

#include <functional>
#include <span>
#include <vector>

#include "render/kernel/accel/wide_node.h"

// The BVH builder, which makes the TLAS and every BLAS. It sorts the primitives along a Morton curve (morton.h),
// clusters them into a binary BVH (ploc.h), and collapses that into quantised 8-wide nodes (collapse.h). The same code
// runs on the CPU and on the GPU (executor.h), and gives the same bytes on both.
//
// Long triangles are not split (no SBVH): that saved a tenth of the traversal steps in one test scene, cost another as
// much, and would put the identical bits at risk.

namespace twinray {

/// An 8-wide BVH, with its nodes in breadth-first order. The nodes' indices are relative to these two arrays.
struct WideBvh {
  std::vector<kernel::WideNode> nodes;
  std::vector<uint32_t> primitives;  ///< The indices of the input boxes, in leaf order.
  Bounds bounds;
};

/// The parameters of the surface area heuristic (SAH).
struct SahCosts {
  float primitive = 0.5f;  ///< The cost of intersecting a primitive, where visiting a node costs 1.
  uint32_t primitives_per_slot = kernel::WideNode::primitives_per_slot;
};

/// Builds a BVH over the primitives' AABBs on the CPU. The result does not depend on the number of threads. Empty boxes
/// are left out, and the rest must be finite and fewer than 2^30. There is always a root, and no leaf lies deeper than
/// kernel::max_tree_depth.
WideBvh build_bvh(std::span<const Bounds> boxes, const SahCosts& costs = {});

/// A BVH builder: build_bvh(), or a faster function with the same result, such as the GPU's. Several threads may call
/// it at once.
using BvhBuilder = std::function<WideBvh(std::span<const Bounds>, const SahCosts&)>;

}  // namespace twinray
