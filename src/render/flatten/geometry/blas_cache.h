#pragma once

#include <unordered_map>

#include "render/flatten/geometry/bvh_store.h"
#include "scene/graph/node.h"

namespace twinray {

/// Keeps each BLAS that holds a single mesh. An instanced mesh has one in object space, and a mesh that an edit has
/// taken out of the world BLAS has one in world space.
class BlasCache {
 public:
  /// Identifies a BLAS by its mesh and, if it is in world space, by the node that places the mesh.
  struct Key {
    const Mesh* mesh = nullptr;
    std::optional<NodeId> node;

    bool operator==(const Key&) const = default;

    struct Hash {
      size_t operator()(const Key& key) const {
        return std::hash<const Mesh*>()(key.mesh) ^ std::hash<std::optional<NodeId>>()(key.node);
      }
    };
  };

  /// Declares that a BLAS is needed after the next commit(). `to_world` is absent for one in object space.
  void request(const Key& key, const SharedMesh& mesh, const std::optional<Affine>& to_world);

  /// Drops every BLAS that was not requested since the last call, and builds those that are missing or out of date.
  void commit(BvhStore& store, const BvhBuilder& build);

  const StoredBvh& at(const Key& key) const { return entries_[indices_.at(key)].bvh; }

 private:
  struct Entry {
    Key key;
    BvhPart part;
    StoredBvh bvh;
    /// Kept for refitting if the BLAS is in world space, since its mesh is likely to move again.
    std::optional<TriangleBvh> built;
    bool is_requested = true;
    bool is_stale = true;
  };

  /// The entries are in the order of their first requests, so that the layout of the arrays is repeatable.
  std::vector<Entry> entries_;
  std::unordered_map<Key, size_t, Key::Hash> indices_;
};

}  // namespace twinray
