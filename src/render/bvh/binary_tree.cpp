#include "render/bvh/binary_tree.h"

#include <tbb/parallel_invoke.h>

#include <bit>

#include "render/bvh/split.h"

namespace twinray::bvh {
namespace {

constexpr uint32_t width = kernel::WideNode::slots;
constexpr uint32_t smallest_parallel_subtree = 2048;

}  // namespace

BinaryTree::BinaryTree(std::span<const Bounds> boxes, const TreeCosts& costs) : costs_(costs) {
  references_.reserve(boxes.size());
  for (uint32_t index = 0; index < boxes.size(); ++index) {
    if (!boxes[index].is_empty()) references_.emplace_back(boxes[index], index);
  }
  if (references_.empty()) return;
  const auto size = static_cast<uint32_t>(references_.size());
  nodes_.resize(size - 1);
  root_ = {build(0, size, 0).node, 0, size};
}

BinaryTree::Built BinaryTree::build(uint32_t begin, uint32_t end, uint32_t depth) {
  const uint32_t size = end - begin;
  if (size == 1) {
    Built leaf{.box = static_cast<const PackedBox&>(references_[begin])};
    leaf.costs.fill(leaf.box.half_area() * costs_.primitive);
    return leaf;
  }

  const std::span references = std::span(references_).subspan(begin, size);
  const bool has_depth_to_spare = depth + std::bit_width(size - 1) < kernel::max_tree_depth;
  const auto middle =
      begin + static_cast<uint32_t>(has_depth_to_spare ? split_by_area(references) : split_in_half(references));

  Built left;
  Built right;
  const auto build_left = [&] { left = build(begin, middle, depth + 1); };
  const auto build_right = [&] { right = build(middle, end, depth + 1); };
  if (size >= smallest_parallel_subtree) {
    tbb::parallel_invoke(build_left, build_right);
  } else {
    build_left();
    build_right();
  }
  return join(middle - 1, left, right, size);
}

BinaryTree::Built BinaryTree::join(uint32_t index, const Built& left, const Built& right, uint32_t size) {
  Built built{.node = index, .box = left.box};
  built.box.extend(right.box);
  Node& node = nodes_[index];
  node = {.bounds = built.box.bounds(), .left = left.node, .right = right.node};

  // The least cost of sharing out exactly this many slots; notes the left side's share in the plan.
  const auto share = [&](uint32_t slots) {
    float least = infinity;
    uint32_t best = 1;
    for (uint32_t on_left = 1; on_left < slots; ++on_left) {
      const float cost = left.costs[on_left - 1] + right.costs[slots - on_left - 1];
      best = cost < least ? on_left : best;
      least = min(cost, least);
    }
    node.plan[slots - 1] = static_cast<uint8_t>(best);
    return least;
  };

  const float area = built.box.half_area();
  const float as_node = area + share(width);
  const float as_leaf = area * costs_.primitive * static_cast<float>(size);
  const bool is_leaf = size <= costs_.primitives_per_slot && as_leaf <= as_node;
  node.plan[0] = is_leaf ? 1 : 0;
  built.costs[0] = is_leaf ? as_leaf : as_node;
  for (uint32_t slots = 2; slots < width; ++slots) {
    const float shared = share(slots);
    if (!(shared < built.costs[slots - 2])) node.plan[slots - 1] = 0;
    built.costs[slots - 1] = min(shared, built.costs[slots - 2]);
  }
  return built;
}

Bounds BinaryTree::bounds(Subtree subtree) const {
  if (subtree.size() == 0) return {};
  return subtree.size() == 1 ? references_[subtree.begin].bounds() : nodes_[subtree.node].bounds;
}

BinaryTree::Slots BinaryTree::collapse(Subtree subtree) const {
  Slots slots;
  Slot* next = slots.data();
  if (subtree.size() > 0) distribute(subtree, width, next);
  return slots;
}

void BinaryTree::distribute(Subtree subtree, uint32_t slots, Slot*& next) const {
  if (subtree.size() == 1) {
    *next++ = {subtree, bounds(subtree), true};
    return;
  }
  const Node& node = nodes_[subtree.node];
  while (slots > 1 && node.plan[slots - 1] == 0) --slots;
  if (slots == 1) {
    *next++ = {subtree, node.bounds, node.plan[0] != 0};
    return;
  }
  const uint32_t middle = subtree.node + 1;
  const uint32_t on_left = node.plan[slots - 1];
  distribute({node.left, subtree.begin, middle}, on_left, next);
  distribute({node.right, middle, subtree.end}, slots - on_left, next);
}

}  // namespace twinray::bvh
