#pragma once

#include "base/math/span.h"
#include "render/bvh/build.h"

// A binary tree down to single primitives, and the cheapest way to collapse it into wide nodes, which the dynamic
// programme of Ylitie, Karras and Laine (2017) finds as the tree is put together from below.

namespace twinray::bvh {

inline constexpr uint32_t width = kernel::WideNode::slots;

TWINRAY_HD float half_area(const Bounds& box) {
  const Vec3 size = box.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// A node, a primitive or nothing.
struct Subtree {
  static constexpr uint32_t primitive_bit = 1U << 31;

  uint32_t bits = kernel::none;

  TWINRAY_HD static Subtree of_node(uint32_t index) { return {index}; }
  TWINRAY_HD static Subtree of_primitive(uint32_t index) { return {index | primitive_bit}; }

  TWINRAY_HD explicit operator bool() const { return bits != kernel::none; }
  TWINRAY_HD bool is_primitive() const { return (bits & primitive_bit) != 0; }
  TWINRAY_HD uint32_t index() const { return bits & ~primitive_bit; }
};

/// What a subtree costs a ray, times the area of its box.
struct alignas(16) Prices {
  float least[width - 1];  ///< At [n - 1]: given up to n slots.
  uint32_t primitives;

  TWINRAY_HD static Prices of_primitive(const Bounds& box, const SahCosts& costs) {
    Prices prices{.primitives = 1};
    for (float& price : prices.least) price = half_area(box) * costs.primitive;
    return prices;
  }
};

struct BinaryNode {
  Bounds bounds;
  Subtree left, right;

  /// At [n - 1], for n >= 2: how many of n slots go to the left, or 0 if n - 1 slots do as well.
  /// At [0]: 1 if the subtree, given a single slot, is a leaf.
  uint8_t plan[width]{};

  TWINRAY_HD Prices make_plan(const Prices& of_left, const Prices& of_right, const SahCosts& costs) {
    // The least cost of sharing out exactly this many slots; notes the left side's share.
    const auto share = [&](uint32_t slots) {
      float least = infinity;
      uint32_t best = 1;
      for (uint32_t on_left = 1; on_left < slots; ++on_left) {
        const float cost = of_left.least[on_left - 1] + of_right.least[slots - on_left - 1];
        best = cost < least ? on_left : best;
        least = min(cost, least);
      }
      plan[slots - 1] = static_cast<uint8_t>(best);
      return least;
    };

    Prices prices{.primitives = of_left.primitives + of_right.primitives};
    const float as_node = half_area(bounds) + share(width);
    const float as_leaf = half_area(bounds) * costs.primitive * static_cast<float>(prices.primitives);
    const bool is_leaf = prices.primitives <= costs.primitives_per_slot && as_leaf <= as_node;
    plan[0] = is_leaf ? 1 : 0;
    prices.least[0] = is_leaf ? as_leaf : as_node;
    for (uint32_t slots = 2; slots < width; ++slots) {
      const float shared = share(slots);
      if (!(shared < prices.least[slots - 2])) plan[slots - 1] = 0;
      prices.least[slots - 1] = min(shared, prices.least[slots - 2]);
    }
    return prices;
  }
};

/// What the slots of a wide node hold.
struct Slots {
  Subtree subtrees[width];
};

struct BinaryTree {
  Span<const Bounds> boxes;  ///< Of the primitives.
  Span<const BinaryNode> nodes;
  Subtree root;
  uint32_t primitive_count = 0;

  TWINRAY_HD Bounds bounds(Subtree subtree) const {
    if (!subtree) return {};
    return subtree.is_primitive() ? boxes[subtree.index()] : nodes[subtree.index()].bounds;
  }

  /// Whether a slot holds the subtree's primitives themselves, or else a child node.
  TWINRAY_HD bool is_leaf(Subtree subtree) const {
    return subtree.is_primitive() || nodes[subtree.index()].plan[0] != 0;
  }

  /// The contents of the wide node that stands for a subtree, with the unused slots last.
  TWINRAY_HD Slots collapse(Subtree subtree) const {
    struct Share {
      Subtree subtree;
      uint32_t slots;
    } pending[width]{{subtree, width}};
    Slots contents;
    for (uint32_t count = 1, used = 0; count > 0;) {
      auto [part, slots] = pending[--count];
      if (part.is_primitive()) slots = 1;
      while (slots > 1 && nodes[part.index()].plan[slots - 1] == 0) --slots;
      if (slots == 1) {
        contents.subtrees[used++] = part;
      } else {
        const BinaryNode& node = nodes[part.index()];
        pending[count++] = {node.right, slots - node.plan[slots - 1]};
        pending[count++] = {node.left, node.plan[slots - 1]};
      }
    }
    return contents;
  }

  /// Calls visit(primitive) for each in a subtree that is a leaf.
  template <typename Visit>
  TWINRAY_HD void for_each_in_leaf(Subtree leaf, Visit visit) const {
    Subtree pending[kernel::WideNode::primitives_per_slot]{leaf};
    for (uint32_t count = 1; count > 0;) {
      if (const Subtree part = pending[--count]; part.is_primitive()) {
        visit(part.index());
      } else {
        pending[count++] = nodes[part.index()].right;
        pending[count++] = nodes[part.index()].left;
      }
    }
  }
};

}  // namespace twinray::bvh
