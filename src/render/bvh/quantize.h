#pragma once

#include "render/kernel/accel/wide_node.h"

// A wide node stores its slots' AABBs as 8-bit coordinates on a grid over its own AABB.

namespace twinray::bvh {

using SlotBoxes = Bounds[kernel::WideNode::slots];

/// Returns the bits of a float cell size such that 255 cells cover the interval. It is rounded up to clear the low 16
/// bits, which a node does not always store.
TWINRAY_HD uint32_t cell_size_bits(double lower, double upper) {
  const auto size = static_cast<float>(max((upper - lower) / 255, 0x1p-60));
  return (bit_cast<uint32_t>(size) + 0x10000U) & 0xffff0000U;
}

/// Sets the node's grid, rounds the slots' boxes outwards onto it, and returns the exact union of the boxes.
TWINRAY_HD Bounds quantize_node(kernel::WideNode& node, const SlotBoxes& boxes) {
  Bounds bounds;
  for (const Bounds& box : boxes) bounds.extend(box);
  if (bounds.is_empty()) return bounds;
  const auto cell_bits = [&](int axis) { return cell_size_bits(bounds.lower[axis], bounds.upper[axis]); };
  node.origin = bounds.lower;
  node.cell_x = bit_cast<float>(cell_bits(0));
  node.cells_yz = cell_bits(1) >> 16 | cell_bits(2);
  for (kernel::WideNode::Planes& planes : node.planes) planes = {};

  const DVec3 cells_per_unit = 1.0 / DVec3(node.cell());
  for (uint32_t slot = 0; slot < kernel::WideNode::slots; ++slot) {
    if (boxes[slot].is_empty()) continue;
    const DVec3 lower = (DVec3(boxes[slot].lower) - DVec3(node.origin)) * cells_per_unit;
    const DVec3 upper = (DVec3(boxes[slot].upper) - DVec3(node.origin)) * cells_per_unit;
    for (int axis = 0; axis < 3; ++axis) {
      node.planes[axis].lower[slot / 4] |= static_cast<uint32_t>(std::floor(lower[axis])) << slot % 4 * 8;
      node.planes[axis].upper[slot / 4] |= static_cast<uint32_t>(std::ceil(upper[axis])) << slot % 4 * 8;
    }
  }
  return bounds;
}

}  // namespace twinray::bvh
