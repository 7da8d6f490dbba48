#pragma once

#include <array>
#include <vector>

#include "render/bvh/build.h"
#include "render/bvh/packed_box.h"

namespace twinray::bvh {

/// A binary tree down to single primitives, and the cheapest way to collapse it into wide nodes, which the dynamic
/// programme of Ylitie, Karras and Laine (2017) finds as the recursion returns.
class BinaryTree {
 public:
  /// A run of references, and the node above them if there are two or more.
  struct Subtree {
    uint32_t node = 0;
    uint32_t begin = 0;
    uint32_t end = 0;

    uint32_t size() const { return end - begin; }
  };

  /// What one slot of a wide node holds.
  struct Slot {
    Subtree subtree;  ///< Empty for an unused slot.
    Bounds bounds;
    bool is_leaf = true;
  };
  using Slots = std::array<Slot, kernel::WideNode::slots>;

  BinaryTree(std::span<const Bounds> boxes, const TreeCosts& costs);

  Subtree root() const { return root_; }
  Bounds bounds(Subtree subtree) const;
  uint32_t primitive(uint32_t reference) const { return references_[reference].index(); }

  /// The contents of the wide node that stands for a subtree, in no particular order.
  Slots collapse(Subtree subtree) const;

 private:
  /// Node i divides its references after reference i, so threads need not agree on where to put their nodes.
  struct Node {
    Bounds bounds;
    uint32_t left = 0;
    uint32_t right = 0;

    /// At [n - 1], for n >= 2: how many of n slots go to the left, or 0 if n - 1 slots do as well.
    /// At [0]: 1 if the subtree, given a single slot, is a leaf.
    std::array<uint8_t, kernel::WideNode::slots> plan{};
  };

  struct Built {
    uint32_t node = 0;
    PackedBox box;
    std::array<float, kernel::WideNode::slots - 1> costs{};  ///< At [n - 1]: the least, given up to n slots.
  };

  Built build(uint32_t begin, uint32_t end, uint32_t depth);
  Built join(uint32_t index, const Built& left, const Built& right, uint32_t size);
  void distribute(Subtree subtree, uint32_t slots, Slot*& next) const;

  TreeCosts costs_;
  std::vector<Reference> references_;
  std::vector<Node> nodes_;
  Subtree root_;
};

}  // namespace twinray::bvh
