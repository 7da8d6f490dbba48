#pragma once

#include <unordered_map>

#include "render/flatten/tree_store.h"
#include "scene/node.h"

namespace twinray {

/// A mesh that is placed once, and so is intersected in world space.
struct WorldMesh {
  NodeId node{};
  TreePart part;
};

/// The one tree that world-space meshes share, which is much faster to trace than a tree for each. A member that is
/// moved, changed or hidden is blanked out of it, and is then the caller's to draw, until so much has changed that
/// building the tree again is worth it.
class SharedTree {
 public:
  void update(std::span<const WorldMesh> meshes, TreeStore& store, const TreeBuilder& build);

  uint32_t root() const { return tree_.root(); }

  /// The tree's triangles name their objects by the numbers below this.
  uint32_t member_count() const { return static_cast<uint32_t>(members_.size()); }

  /// The node's number, if it was a member when the tree was built.
  std::optional<uint32_t> number_of(NodeId node) const;

  bool draws(uint32_t number) const { return !blanked_[number]; }

 private:
  void rebuild(std::span<const WorldMesh> meshes, TreeStore& store, const TreeBuilder& build);

  StoredTree tree_;
  std::vector<TreePart> members_;
  std::vector<bool> blanked_;
  std::unordered_map<NodeId, uint32_t> numbers_;
};

}  // namespace twinray
