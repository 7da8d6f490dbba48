#pragma once

#include <optional>

#include "render/bvh/binary_tree.h"
#include "render/bvh/node_grid.h"

// From a binary tree to wide nodes, a level at a time, on any machine: see host_machine.h.

/// Starts a lambda that a machine can run.
#ifdef __CUDACC__
#define TWINRAY_STEP [=] __device__
#else
#define TWINRAY_STEP [=]
#endif

namespace twinray::bvh {

/// Moves each of a node's contents to the slot whose octant suits it, greedily.
TWINRAY_HD Slots arrange(const BinaryTree& tree, const Slots& contents, const Bounds& bounds) {
  // For each item and slot: how well they fit, and in the lowest bits which they are. 0 once either is taken.
  constexpr uint32_t pairs = width * width;
  uint32_t fits[pairs]{};
  uint32_t count = 0;
  for (; count < width && contents.subtrees[count]; ++count) {
    const Vec3 offset = tree.bounds(contents.subtrees[count]).center() - bounds.center();
    for (uint32_t slot = 0; slot < width; ++slot) {
      const auto sign = [&](uint32_t axis) { return (slot >> axis & 1) != 0 ? 1.0f : -1.0f; };
      const float fit = max(sum(bounds.size()) + dot(offset, {sign(0), sign(1), sign(2)}), 0x1p-100f);
      fits[count * width + slot] = bit_cast<uint32_t>(fit) / pairs * pairs + count * width + slot;
    }
  }

  Slots arranged;
  for (; count > 0; --count) {
    uint32_t best = 0;
    for (const uint32_t fit : fits) best = max(best, fit);
    const uint32_t item = best / width % width;
    const uint32_t slot = best % width;
    arranged.subtrees[slot] = contents.subtrees[item];
    for (uint32_t pair = 0; pair < pairs; ++pair) fits[pair] &= pair / width == item || pair % width == slot ? 0 : ~0U;
  }
  return arranged;
}

/// The nodes at one depth, while they are made.
struct Level {
  BinaryTree tree;
  uint32_t first_node = 0;
  uint32_t size = 1;
  uint32_t first_primitive = 0;

  // For all of the wide tree.
  Span<kernel::WideNode> nodes;
  Span<Subtree> subtrees;  ///< That each node but the root stands for.
  Span<uint32_t> primitives;

  // For each node of this level.
  Span<Slots> slots;
  Span<uint32_t> child_counts, primitive_counts;

  /// Everything but where the node's children and primitives are.
  TWINRAY_HD void encode(uint32_t index) const {
    const Subtree subtree = first_node == 0 ? tree.root : subtrees[first_node + index];
    const Slots contents = arrange(tree, tree.collapse(subtree), tree.bounds(subtree));
    kernel::WideNode node{};
    SlotBoxes boxes;
    for (uint32_t slot = 0; slot < width; ++slot) {
      const Subtree part = contents.subtrees[slot];
      if (!part) continue;
      uint32_t bits = 0;
      if (tree.is_leaf(part)) tree.for_each_in_leaf(part, [&](uint32_t /*primitive*/) { bits = bits << 1 | 2; });
      node.contents |= max(bits, 1U) << 4 * slot;
      boxes[slot] = tree.bounds(part);
    }
    fit_node(node, boxes);
    nodes[first_node + index] = node;
    slots[index] = contents;
    child_counts[index] = count_bits(node.contents & kernel::WideNode::child_bits);
    primitive_counts[index] = count_bits(node.contents & ~kernel::WideNode::child_bits);
  }

  /// Once the counts have been added up.
  TWINRAY_HD void link(uint32_t index) const {
    kernel::WideNode& node = nodes[first_node + index];
    uint32_t child = node.first_child = first_node + size + child_counts[index];
    uint32_t leaf = node.first_primitive = first_primitive + primitive_counts[index];
    for (uint32_t slot = 0; slot < width; ++slot) {
      const Subtree part = slots[index].subtrees[slot];
      if ((node.contents >> 4 * slot & 1) != 0) {
        subtrees[child++] = part;
      } else if (part) {
        tree.for_each_in_leaf(part, [&](uint32_t primitive) { primitives[leaf++] = primitive; });
      }
    }
  }
};

/// Keeps what the array holds.
template <typename Machine, typename Array>
void make_room(Machine& machine, Array& array, uint32_t size) {
  if (size <= array.size()) return;
  Array larger = machine.template make<std::remove_pointer_t<decltype(array.data())>>(size + size / 8);
  const auto from = array.span();
  const auto to = larger.span();
  machine.for_each(from.size(), TWINRAY_STEP(uint32_t index) { memcpy(&to[index], &from[index], sizeof from[0]); });
  array = std::move(larger);
}

/// Nothing if the tree would be deeper than max_tree_depth. Its bounds are left for the caller to fill in.
template <typename Machine>
std::optional<WideBvh> widen(Machine& machine, const BinaryTree& tree) {
  const uint32_t likely_nodes = tree.primitive_count / 5 + 2;
  auto nodes = machine.template make<kernel::WideNode>(likely_nodes);
  auto subtrees = machine.template make<Subtree>(likely_nodes);
  const auto primitives = machine.template make<uint32_t>(tree.primitive_count);
  auto slots = machine.template make<Slots>(likely_nodes);
  auto child_counts = machine.template make<uint32_t>(likely_nodes);
  auto primitive_counts = machine.template make<uint32_t>(likely_nodes);
  const auto with_room = [&](auto& array, uint32_t size) {
    make_room(machine, array, size);
    return array.span();
  };

  Level level{.tree = tree, .subtrees = subtrees.span(), .primitives = primitives.span()};
  for (uint32_t depth = 1; level.size > 0; ++depth) {
    if (depth > kernel::max_tree_depth) return std::nullopt;
    const uint32_t end = level.first_node + level.size;
    level.nodes = with_room(nodes, end);
    level.slots = with_room(slots, level.size);
    level.child_counts = with_room(child_counts, level.size + 1);
    level.primitive_counts = with_room(primitive_counts, level.size + 1);
    machine.for_each(level.size, TWINRAY_STEP(uint32_t index) { level.encode(index); });

    const uint32_t child_count = machine.add_up(level.child_counts, level.size);
    const uint32_t primitive_count = machine.add_up(level.primitive_counts, level.size);
    level.subtrees = with_room(subtrees, end + child_count);
    machine.for_each(level.size, TWINRAY_STEP(uint32_t index) { level.link(index); });

    level.first_node = end;
    level.size = child_count;
    level.first_primitive += primitive_count;
  }
  return WideBvh{machine.get(level.nodes, level.first_node), machine.get(level.primitives, tree.primitive_count)};
}

}  // namespace twinray::bvh
