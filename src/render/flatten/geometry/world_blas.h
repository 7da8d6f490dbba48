#pragma once

#include <unordered_map>

#include "render/flatten/geometry/bvh_store.h"
#include "scene/graph/node.h"

namespace twinray {

/// A mesh that is placed once, and so is intersected in world space.
struct WorldMesh {
  NodeId node{};
  BvhPart part;
};

/// The one tree that world-space meshes share, which is much faster to trace than a tree for each. A member that is
/// moved, changed or hidden is blanked out of it, and is then the caller's to draw, until so much has changed that
/// building the tree again is worth it.
class WorldBlas {
 public:
  void update(std::span<const WorldMesh> meshes, BvhStore& store, const BvhBuilder& build);

  uint32_t root() const { return tree_.root(); }

  /// The tree's triangles name their objects by the numbers below this.
  uint32_t member_count() const { return static_cast<uint32_t>(members_.size()); }

  /// The node's number, if it was a member when the tree was built.
  std::optional<uint32_t> number_of(NodeId node) const;

  bool draws(uint32_t number) const { return !blanked_[number]; }

 private:
  void rebuild(std::span<const WorldMesh> meshes, BvhStore& store, const BvhBuilder& build);

  StoredBvh tree_;
  std::vector<BvhPart> members_;
  std::vector<bool> blanked_;
  std::unordered_map<NodeId, uint32_t> numbers_;
};

}  // namespace twinray
