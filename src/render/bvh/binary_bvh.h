#pragma once

#include "base/math/span.h"
#include "render/bvh/build.h"

// The binary BVH that PLOC builds, with one primitive in each leaf. As each node is made, the dynamic programme of
// Ylitie, Karras and Laine (2017) finds how to collapse it into 8-wide nodes at the least cost under the surface area
// heuristic (SAH).

namespace twinray::bvh {

/// The number of slots in a wide node. A slot holds a child node or a few primitives.
inline constexpr uint32_t width = kernel::WideNode::slots;

/// Half of the box's surface area, to which the SAH takes the probability of a hit to be proportional.
TWINRAY_HD float half_area(const Bounds& box) {
  const Vec3 size = box.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// A reference to a binary node, to a primitive, or to nothing.
struct Subtree {
  static constexpr uint32_t primitive_bit = 1U << 31;

  uint32_t bits = kernel::none;

  TWINRAY_HD static Subtree of_node(uint32_t index) { return {index}; }
  TWINRAY_HD static Subtree of_primitive(uint32_t index) { return {index | primitive_bit}; }

  TWINRAY_HD explicit operator bool() const { return bits != kernel::none; }
  TWINRAY_HD bool is_primitive() const { return (bits & primitive_bit) != 0; }
  TWINRAY_HD uint32_t index() const { return bits & ~primitive_bit; }
};

/// The SAH costs of a subtree: the expected cost for a ray that hits its box, times half_area() of that box.
struct alignas(16) SubtreeCosts {
  float least[width - 1];  ///< Element n - 1 is the least cost if the subtree may fill up to n slots.
  uint32_t primitive_count;

  TWINRAY_HD static SubtreeCosts of_primitive(const Bounds& box, const SahCosts& costs) {
    SubtreeCosts subtree_costs{.primitive_count = 1};
    for (float& cost : subtree_costs.least) cost = half_area(box) * costs.primitive;
    return subtree_costs;
  }
};

struct BinaryNode {
  Bounds bounds;
  Subtree left, right;

  /// How best to collapse this subtree. For n >= 2, element n - 1 is how many of n slots go to the left child, or 0 if
  /// n - 1 slots are as cheap. Element 0 is 1 if the subtree becomes a leaf when it has a single slot.
  uint8_t plan[width]{};

  /// Fills in `plan` from the SAH costs of the two children, and returns the costs of this subtree.
  TWINRAY_HD SubtreeCosts make_plan(const SubtreeCosts& of_left, const SubtreeCosts& of_right, const SahCosts& costs) {
    // Returns the least cost of dividing exactly this many slots between the children, and records the division.
    const auto distribute = [&](uint32_t slots) {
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

    SubtreeCosts subtree_costs{.primitive_count = of_left.primitive_count + of_right.primitive_count};
    const float as_node = half_area(bounds) + distribute(width);
    const float as_leaf = half_area(bounds) * costs.primitive * static_cast<float>(subtree_costs.primitive_count);
    const bool is_leaf = subtree_costs.primitive_count <= costs.primitives_per_slot && as_leaf <= as_node;
    plan[0] = is_leaf ? 1 : 0;
    subtree_costs.least[0] = is_leaf ? as_leaf : as_node;
    for (uint32_t slots = 2; slots < width; ++slots) {
      const float distributed = distribute(slots);
      if (!(distributed < subtree_costs.least[slots - 2])) plan[slots - 1] = 0;
      subtree_costs.least[slots - 1] = min(distributed, subtree_costs.least[slots - 2]);
    }
    return subtree_costs;
  }
};

/// The subtrees that the slots of one wide node hold.
struct Slots {
  Subtree subtrees[width];
};

struct BinaryBvh {
  Span<const Bounds> boxes;  ///< The AABB of each primitive.
  Span<const BinaryNode> nodes;
  Subtree root;
  uint32_t primitive_count = 0;

  TWINRAY_HD Bounds bounds(Subtree subtree) const {
    if (!subtree) return {};
    return subtree.is_primitive() ? boxes[subtree.index()] : nodes[subtree.index()].bounds;
  }

  /// Whether a slot that is given this subtree holds its primitives directly, and not a child node.
  TWINRAY_HD bool is_leaf(Subtree subtree) const {
    return subtree.is_primitive() || nodes[subtree.index()].plan[0] != 0;
  }

  /// Follows the plans to find the slots of the wide node that replaces a subtree. The unused slots come last.
  TWINRAY_HD Slots collapse(Subtree subtree) const {
    struct Allotment {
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

  /// Calls visit(primitive) for each primitive of a subtree for which is_leaf() holds.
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
