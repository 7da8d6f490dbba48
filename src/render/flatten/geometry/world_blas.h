#pragma once

#include <unordered_map>

#include "render/flatten/geometry/bvh_store.h"
#include "scene/graph/node.h"

namespace twinray {

/// A mesh that is placed once, and so is intersected in world space.
struct WorldMesh {
  /// Identifies the placement across edits. The node alone does not, since each instance of it may be displaced into a
  /// different mesh. `occurrence` counts the node's earlier placements that are in world space.
  static uint64_t id_of(NodeId node, uint32_t occurrence) { return static_cast<uint64_t>(node) << 32 | occurrence; }

  uint64_t id = 0;
  BvhPart part;
};

/// The world BLAS: one BVH over all meshes that are placed once, which is much faster to trace than a BLAS for each.
/// When a member is moved, changed or hidden, its triangles are disabled, and the caller gives it a BLAS of its own if
/// it needs one. The world BLAS is rebuilt once enough has changed to make that worthwhile.
class WorldBlas {
 public:
  void update(std::span<const WorldMesh> meshes, BvhStore& store, const BvhBuilder& build);

  uint32_t root() const { return bvh_.root(); }

  /// The number of meshes that the BLAS was built from. A member's index is also the index of its object.
  uint32_t member_count() const { return static_cast<uint32_t>(members_.size()); }

  /// A WorldMesh's index among the members, if it was one when the BLAS was built.
  std::optional<uint32_t> member_index(uint64_t id) const;

  /// Whether rays can still hit a member's triangles in this BLAS.
  bool is_enabled(uint32_t member) const { return !disabled_[member]; }

 private:
  void rebuild(std::span<const WorldMesh> meshes, BvhStore& store, const BvhBuilder& build);

  StoredBvh bvh_;
  std::vector<BvhPart> members_;
  std::vector<bool> disabled_;
  std::unordered_map<uint64_t, uint32_t> member_indices_;
};

}  // namespace twinray
