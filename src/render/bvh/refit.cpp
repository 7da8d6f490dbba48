#include "render/bvh/refit.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>

#include "render/bvh/quantize.h"

namespace twinray {
namespace {

using kernel::WideNode;

/// Calls visit(slot, box) for each of the node's children and primitives.
void for_each_content(const WideBvh& bvh, size_t index, std::span<const Bounds> boxes,
                      std::span<const Bounds> node_bounds, auto visit) {
  const WideNode& node = bvh.nodes[index];
  uint32_t child = node.first_child;
  uint32_t primitive = node.first_primitive;
  for (uint32_t rest = node.contents; rest != 0; rest &= rest - 1) {
    const int bit = std::countr_zero(rest);
    visit(bit / 4, bit % 4 == 0 ? node_bounds[child++] : boxes[bvh.primitives[primitive++]]);
  }
}

Bounds refit_node(WideBvh& bvh, size_t index, std::span<const Bounds> boxes, std::span<const Bounds> node_bounds) {
  bvh::SlotBoxes slots;
  for_each_content(bvh, index, boxes, node_bounds, [&](int slot, const Bounds& box) { slots[slot].extend(box); });
  return bvh::quantize_node(bvh.nodes[index], slots);
}

/// Finds the node that owns a child or a primitive; `first` is the node's member that points at those. A binary search
/// will do, since both are stored in the order of their owners.
uint32_t owner_of(uint32_t content, uint32_t WideNode::* first, const WideBvh& bvh) {
  return static_cast<uint32_t>(std::ranges::upper_bound(bvh.nodes, content, {}, first) - bvh.nodes.begin() - 1);
}

}  // namespace

std::vector<Bounds> bounds_of_nodes(const WideBvh& bvh, std::span<const Bounds> boxes) {
  std::vector<Bounds> bounds(bvh.nodes.size());
  for (size_t index = bounds.size(); index-- > 0;)
    for_each_content(bvh, index, boxes, bounds, [&](int /*slot*/, const Bounds& box) { bounds[index].extend(box); });
  return bounds;
}

void refit(WideBvh& bvh, std::span<const Bounds> boxes) {
  const std::vector<Bounds> node_bounds = bounds_of_nodes(bvh, boxes);
  tbb::parallel_for(size_t{0}, bvh.nodes.size(), [&](size_t index) { refit_node(bvh, index, boxes, node_bounds); });
  bvh.bounds = node_bounds.front();
}

std::vector<uint32_t> refit_above(uint32_t leaf, WideBvh& bvh, std::span<const Bounds> boxes,
                                  std::span<Bounds> node_bounds) {
  std::vector path{owner_of(leaf, &WideNode::first_primitive, bvh)};
  while (path.back() != 0) path.push_back(owner_of(path.back(), &WideNode::first_child, bvh));
  for (const uint32_t index : path) node_bounds[index] = refit_node(bvh, index, boxes, node_bounds);
  bvh.bounds = node_bounds.front();
  return path;
}

}  // namespace twinray
