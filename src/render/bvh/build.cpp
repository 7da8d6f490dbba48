#include "render/bvh/build.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "render/bvh/binary_tree.h"

namespace twinray {
namespace {

using bvh::BinaryTree;
using kernel::WideNode;

/// Moves each of a node's contents to the slot whose octant suits it, greedily.
BinaryTree::Slots arrange(const BinaryTree::Slots& contents, const Bounds& bounds) {
  constexpr uint32_t width = WideNode::slots;
  std::array<float, size_t{width} * width> fits{};
  fits.fill(-infinity);
  uint32_t count = 0;
  for (; count < width && contents[count].subtree.size() > 0; ++count) {
    const Vec3 offset = contents[count].bounds.center() - bounds.center();
    for (uint32_t slot = 0; slot < width; ++slot) {
      const auto sign = [&](uint32_t axis) { return (slot >> axis & 1) != 0 ? 1.0f : -1.0f; };
      fits[count * width + slot] = dot(offset, {sign(0), sign(1), sign(2)});
    }
  }

  BinaryTree::Slots arranged;
  for (uint32_t placed = 0; placed < count; ++placed) {
    const size_t best = std::ranges::max_element(fits) - fits.begin();
    const size_t item = best / width;
    const size_t slot = best % width;
    arranged[slot] = contents[item];
    for (size_t other = 0; other < width; ++other) fits[item * width + other] = fits[other * width + slot] = -infinity;
  }
  return arranged;
}

/// The bits of a cell size, with the lower 16 clear, of which 255 span the interval.
uint32_t cell_spanning(double lower, double upper) {
  const auto size = static_cast<float>(max((upper - lower) / 255, 0x1p-60));
  return (bit_cast<uint32_t>(size) + 0x10000U) & 0xffff0000U;
}

/// Lays the node's grid over the boxes of its slots, and returns the box around them.
Bounds fit_node(WideNode& node, std::span<const Bounds, WideNode::slots> boxes) {
  Bounds bounds;
  for (const Bounds& box : boxes) bounds.extend(box);
  if (bounds.is_empty()) return bounds;
  const auto cell_bits = [&](int axis) { return cell_spanning(bounds.lower[axis], bounds.upper[axis]); };
  node.origin = bounds.lower;
  node.cell_x = bit_cast<float>(cell_bits(0));
  node.cells_yz = cell_bits(1) >> 16 | cell_bits(2);
  std::ranges::fill(node.planes, WideNode::Planes{});

  const DVec3 cells_per_unit = 1.0 / DVec3(node.cell());
  for (uint32_t slot = 0; slot < WideNode::slots; ++slot) {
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

/// Everything but where the node's children and primitives are.
WideNode encode(const BinaryTree::Slots& slots) {
  WideNode node{};
  std::array<Bounds, WideNode::slots> boxes;
  for (uint32_t slot = 0; slot < WideNode::slots; ++slot) {
    const auto& [subtree, box, is_leaf] = slots[slot];
    if (subtree.size() == 0) continue;
    node.contents |= (is_leaf ? ((1U << subtree.size()) - 1) << 1 : 1) << 4 * slot;
    boxes[slot] = box;
  }
  fit_node(node, boxes);
  return node;
}

/// Appends the nodes for one level of subtrees, with their primitives, and returns the subtrees of the next level.
std::vector<BinaryTree::Subtree> add_level(WideTree& tree, const BinaryTree& binary,
                                           std::span<const BinaryTree::Subtree> level) {
  const size_t first = tree.nodes.size();
  tree.nodes.resize(first + level.size());
  const std::span nodes = std::span(tree.nodes).subspan(first);
  std::vector<std::array<BinaryTree::Subtree, WideNode::slots>> contents(level.size());
  tbb::parallel_for(size_t{0}, level.size(), [&](size_t index) {
    const Bounds bounds = binary.bounds(level[index]);
    const BinaryTree::Slots slots = arrange(binary.collapse(level[index]), bounds);
    nodes[index] = encode(slots);
    std::ranges::transform(slots, contents[index].begin(), &BinaryTree::Slot::subtree);
  });

  std::vector<BinaryTree::Subtree> next_level;
  for (size_t index = 0; index < level.size(); ++index) {
    WideNode& node = nodes[index];
    node.first_child = static_cast<uint32_t>(tree.nodes.size() + next_level.size());
    node.first_primitive = static_cast<uint32_t>(tree.primitives.size());
    for (uint32_t slot = 0; slot < WideNode::slots; ++slot) {
      const BinaryTree::Subtree subtree = contents[index][slot];
      if ((node.contents >> 4 * slot & 1) != 0) {
        next_level.push_back(subtree);
      } else {
        for (uint32_t at = subtree.begin; at < subtree.end; ++at) tree.primitives.push_back(binary.primitive(at));
      }
    }
  }
  return next_level;
}

}  // namespace

WideTree build_tree(std::span<const Bounds> boxes, const TreeCosts& costs) {
  const BinaryTree binary(boxes, costs);
  WideTree tree{.bounds = binary.bounds(binary.root())};
  tree.primitives.reserve(binary.root().size());
  for (std::vector level{binary.root()}; !level.empty();) level = add_level(tree, binary, level);
  return tree;
}

void refit(WideTree& tree, std::span<const Bounds> boxes) {
  std::vector<Bounds> node_bounds(tree.nodes.size());
  // Children come after their parents.
  for (size_t index = tree.nodes.size(); index-- > 0;) {
    WideNode& node = tree.nodes[index];
    std::array<Bounds, WideNode::slots> slots;
    uint32_t child = node.first_child;
    uint32_t primitive = node.first_primitive;
    for (uint32_t rest = node.contents; rest != 0; rest &= rest - 1) {
      const int bit = std::countr_zero(rest);
      slots[bit / 4].extend(bit % 4 == 0 ? node_bounds[child++] : boxes[tree.primitives[primitive++]]);
    }
    node_bounds[index] = fit_node(node, slots);
  }
  tree.bounds = node_bounds.front();
}

}  // namespace twinray
