#include "render/flatten/tree_store.h"

#include <array>
#include <bit>

namespace twinray {
namespace {

using kernel::WideNode;

/// Lays the node's grid over new boxes for its slots, by the builder's rule, and returns the box around them.
Bounds fit_node(WideNode& node, std::span<const Bounds, WideNode::slots> boxes) {
  Bounds bounds;
  for (const Bounds& box : boxes) bounds.extend(box);
  if (bounds.is_empty()) return bounds;

  const DVec3 sizes = (DVec3(bounds.upper) - DVec3(bounds.lower)) / 255.0;
  const auto cell_bits = [&](int axis) {
    return (bit_cast<uint32_t>(static_cast<float>(max(sizes[axis], 0x1p-60))) + 0x10000U) & 0xffff0000U;
  };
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

/// Keeps the tree's shape, and fits its nodes to new boxes for the primitives. Children come after their parents.
void refit(WideTree& tree, std::span<const Bounds> boxes) {
  std::vector<Bounds> node_bounds(tree.nodes.size());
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

}  // namespace

TriangleTree::TriangleTree(std::vector<TreePart> parts) : parts_(std::move(parts)), part_starts_{0} {
  for (const TreePart& part : parts_) part_starts_.push_back(part_starts_.back() + part.mesh->triangle_count());
  tree_ = build_tree(triangle_boxes());
}

void TriangleTree::move_to(const Affine& to_world) {
  const Affine before = std::exchange(parts_.front().to_world, to_world).value();
  const std::vector<Bounds> boxes = triangle_boxes();

  // Rounding at the new place may give an area to a triangle that had none, and for which the tree has no leaf.
  const auto is_usable = [](const Bounds& box) { return !box.is_empty(); };
  const auto in_leaves = std::ranges::count_if(tree_.primitives, [&](uint32_t leaf) { return is_usable(boxes[leaf]); });
  if (before.linear == to_world.linear && in_leaves == std::ranges::count_if(boxes, is_usable)) {
    refit(tree_, boxes);
  } else {
    tree_ = build_tree(boxes);
  }
}

std::vector<Bounds> TriangleTree::triangle_boxes() const {
  std::vector<Bounds> boxes(part_starts_.back());
  tbb::parallel_for(size_t{0}, parts_.size(), [&](size_t index) {
    const TreePart& part = parts_[index];
    tbb::parallel_for(tbb::blocked_range(0U, part.mesh->triangle_count(), 1024), [&](const auto& range) {
      for (uint32_t primitive = range.begin(); primitive < range.end(); ++primitive) {
        if (const auto triangle = part.triangle(primitive)) {
          boxes[part_starts_[index] + primitive] = kernel::LeafTriangle::tree_bounds(*triangle);
        }
      }
    });
  });
  return boxes;
}

kernel::LeafTriangle TriangleTree::leaf(uint32_t index) const {
  const uint32_t number = tree_.primitives[index];
  const auto part = static_cast<uint32_t>(std::ranges::upper_bound(part_starts_, number) - part_starts_.begin() - 1);
  const uint32_t primitive = number - part_starts_[part];
  const std::optional<Triangle> triangle = parts_[part].triangle(primitive);
  return triangle ? kernel::LeafTriangle::from(*triangle, part, primitive) : kernel::LeafTriangle{};
}

StoredTree TreeStore::add(const TriangleTree& tree) {
  const Run triangles = triangles_.allocate(static_cast<uint32_t>(tree.tree().primitives.size()));
  triangles_.array().write(triangles, [&](uint32_t index) { return tree.leaf(index); });
  return add(tree.tree(), triangles);
}

StoredTree TreeStore::add(const WideTree& tree, Run triangles) {
  const Run nodes = nodes_.allocate(static_cast<uint32_t>(tree.nodes.size()));
  nodes_.array().write(nodes, [&](uint32_t index) {
    kernel::WideNode node = tree.nodes[index];
    node.first_child += nodes.first;
    node.first_primitive += triangles.first;
    return node;
  });
  return {nodes, triangles, tree.bounds};
}

void TreeStore::remove(const StoredTree& tree) {
  nodes_.release(tree.nodes);
  triangles_.release(tree.triangles);
}

void TreeStore::blank_parts(const StoredTree& tree, const std::vector<bool>& marked) {
  auto& triangles = triangles_.array();
  triangles.write(tree.triangles, [&](uint32_t index) {
    const kernel::LeafTriangle& triangle = triangles[tree.triangles.first + index];
    return marked[triangle.object()] ? kernel::LeafTriangle{} : triangle;
  });
}

}  // namespace twinray
