#pragma once

#include <optional>

#include "render/bvh/binary_bvh.h"
#include "render/bvh/executor.h"
#include "render/bvh/quantize.h"

// Collapses a binary BVH into 8-wide nodes, one level at a time, on any executor.

namespace twinray::bvh {

/// Greedily assigns each subtree to the slot whose octant best matches its offset from the node's centre. Traversal can
/// then visit the slots roughly front to back, going by the signs of the ray's direction.
TWINRAY_HD Slots assign_octants(const BinaryBvh& binary, const Slots& contents, const Bounds& bounds) {
  // Each pair of an item and a slot has a score, with the pair's index in its lowest bits. The score is set to 0 once
  // the item or the slot is taken.
  constexpr uint32_t pairs = width * width;
  uint32_t scores[pairs]{};
  uint32_t count = 0;
  for (; count < width && contents.subtrees[count]; ++count) {
    const Vec3 offset = binary.bounds(contents.subtrees[count]).center() - bounds.center();
    for (uint32_t slot = 0; slot < width; ++slot) {
      const auto sign = [&](uint32_t axis) { return (slot >> axis & 1) != 0 ? 1.0f : -1.0f; };
      const float score = max(sum(bounds.size()) + dot(offset, {sign(0), sign(1), sign(2)}), 0x1p-100f);
      scores[count * width + slot] = bit_cast<uint32_t>(score) / pairs * pairs + count * width + slot;
    }
  }

  Slots arranged;
  for (; count > 0; --count) {
    uint32_t best = 0;
    for (const uint32_t score : scores) best = max(best, score);
    const uint32_t item = best / width % width;
    const uint32_t slot = best % width;
    arranged.subtrees[slot] = contents.subtrees[item];
    for (uint32_t pair = 0; pair < pairs; ++pair)
      scores[pair] &= pair / width == item || pair % width == slot ? 0 : ~0U;
  }
  return arranged;
}

/// The state of the collapse while it makes the wide nodes at one depth. encode() and link() are parallel steps.
struct CollapseLevel {
  BinaryBvh binary;
  uint32_t first_node = 0;
  uint32_t size = 1;
  uint32_t first_primitive = 0;

  // These arrays cover the whole wide BVH.
  Span<kernel::WideNode> nodes;
  Span<Subtree> subtrees;  ///< The binary subtree that each wide node replaces; unused for the root.
  Span<uint32_t> primitives;

  // These arrays have an element for each node of this level.
  Span<Slots> slots;
  Span<uint32_t> child_counts, primitive_counts;  ///< The prefix sums of count_of().

  /// Fills in a node except for `first_child` and `first_primitive`.
  TWINRAY_HD void encode(uint32_t index) const {
    const Subtree subtree = first_node == 0 ? binary.root : subtrees[first_node + index];
    const Slots contents = assign_octants(binary, binary.collapse(subtree), binary.bounds(subtree));
    kernel::WideNode node{};
    SlotBoxes boxes;
    for (uint32_t slot = 0; slot < width; ++slot) {
      const Subtree part = contents.subtrees[slot];
      if (!part) continue;
      uint32_t bits = 0;
      if (binary.is_leaf(part)) binary.for_each_in_leaf(part, [&](uint32_t /*primitive*/) { bits = bits << 1 | 2; });
      node.contents |= max(bits, 1U) << 4 * slot;
      boxes[slot] = binary.bounds(part);
    }
    quantize_node(node, boxes);
    nodes[first_node + index] = node;
    slots[index] = contents;
  }

  /// Counts the contents of an encoded node that are in a slot mask.
  TWINRAY_HD uint32_t count_of(uint32_t index, uint32_t mask) const {
    return count_bits(nodes[first_node + index].contents & mask);
  }

  /// Sets a node's `first_child` and `first_primitive`, and lists its children and primitives.
  TWINRAY_HD void link(uint32_t index) const {
    kernel::WideNode& node = nodes[first_node + index];
    uint32_t child = node.first_child = first_node + size + child_counts[index];
    uint32_t leaf = node.first_primitive = first_primitive + primitive_counts[index];
    for (uint32_t slot = 0; slot < width; ++slot) {
      const Subtree part = slots[index].subtrees[slot];
      if ((node.contents >> 4 * slot & 1) != 0) {
        subtrees[child++] = part;
      } else if (part) {
        binary.for_each_in_leaf(part, [&](uint32_t primitive) { primitives[leaf++] = primitive; });
      }
    }
  }
};

/// Grows an executor's array to at least `size` items, keeping its contents.
template <typename Executor, typename Array>
void grow(Executor& executor, Array& array, uint32_t size) {
  if (size <= array.size()) return;
  Array larger = executor.template allocate<std::remove_pointer_t<decltype(array.data())>>(size + size / 8);
  const auto from = array.span();
  const auto to = larger.span();
  executor.for_each(from.size(), TWINRAY_STEP(uint32_t index) { memcpy(&to[index], &from[index], sizeof from[0]); });
  array = std::move(larger);
}

/// A wide BVH in an executor's memory.
template <typename Executor>
struct ResidentBvh {
  typename Executor::template Array<kernel::WideNode> nodes;
  typename Executor::template Array<uint32_t> primitives;
  uint32_t node_count;

  WideBvh download(Executor& executor, const Bounds& bounds) const {
    return {executor.download(nodes.span(), node_count), executor.download(primitives.span(), primitives.size()),
            bounds};
  }
};

/// Returns the wide BVH, or nothing if it would be deeper than kernel::max_tree_depth.
template <typename Executor>
std::optional<ResidentBvh<Executor>> collapse_to_wide(Executor& executor, const BinaryBvh& binary) {
  const uint32_t likely_nodes = binary.primitive_count / 5 + 2;
  auto nodes = executor.template allocate<kernel::WideNode>(likely_nodes);
  auto subtrees = executor.template allocate<Subtree>(likely_nodes);
  auto primitives = executor.template allocate<uint32_t>(binary.primitive_count);
  auto slots = executor.template allocate<Slots>(likely_nodes);
  auto child_counts = executor.template allocate<uint32_t>(likely_nodes);
  auto primitive_counts = executor.template allocate<uint32_t>(likely_nodes);
  const auto grown_span = [&](auto& array, uint32_t size) {
    grow(executor, array, size);
    return array.span();
  };

  CollapseLevel level{.binary = binary, .subtrees = subtrees.span(), .primitives = primitives.span()};
  for (uint32_t depth = 1; level.size > 0; ++depth) {
    if (depth > kernel::max_tree_depth) return std::nullopt;
    const uint32_t end = level.first_node + level.size;
    level.nodes = grown_span(nodes, end);
    level.slots = grown_span(slots, level.size);
    level.child_counts = grown_span(child_counts, level.size);
    level.primitive_counts = grown_span(primitive_counts, level.size);
    executor.for_each(level.size, TWINRAY_STEP(uint32_t index) { level.encode(index); });

    constexpr uint32_t child_bits = kernel::WideNode::child_bits;
    const auto& child_count = executor.exclusive_scan(
        level.child_counts, level.size, TWINRAY_STEP(uint32_t index) { return level.count_of(index, child_bits); });
    const auto& primitive_count = executor.exclusive_scan(
        level.primitive_counts, level.size,
        TWINRAY_STEP(uint32_t index) { return level.count_of(index, ~child_bits); });
    level.subtrees = grown_span(subtrees, end + child_count.get());
    executor.for_each(level.size, TWINRAY_STEP(uint32_t index) { level.link(index); });

    level.first_node = end;
    level.size = child_count.get();
    level.first_primitive += primitive_count.get();
  }
  return ResidentBvh<Executor>{std::move(nodes), std::move(primitives), level.first_node};
}

}  // namespace twinray::bvh
