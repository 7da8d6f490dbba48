#pragma once

#include <unordered_map>

#include "render/flatten/geometry/bvh_store.h"
#include "scene/graph/node.h"

namespace twinray {

/// The trees that hold a single mesh: one in its own space for a mesh that is instanced, and one in world space for a
/// mesh that has left the shared tree.
class BlasCache {
 public:
  /// Tells the trees apart: the mesh, and for a tree in world space the node that places it.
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

  /// Says that the tree is needed after the next commit().
  void want(const Key& key, const SharedMesh& mesh, const std::optional<Affine>& to_world);

  /// Drops the trees that were not wanted since the last call, and builds those that are missing or out of date.
  void commit(BvhStore& store, const BvhBuilder& build);

  const StoredBvh& at(const Key& key) const { return entries_[indices_.at(key)].tree; }

 private:
  struct Entry {
    Key key;
    BvhPart part;
    StoredBvh tree;
    std::optional<TriangleBvh> built;  ///< Kept for a tree in world space, which is likely to move again.
    bool is_wanted = true;
    bool is_stale = true;
  };

  std::vector<Entry> entries_;  ///< In the order in which they were first wanted, so that the layout is repeatable.
  std::unordered_map<Key, size_t, Key::Hash> indices_;
};

}  // namespace twinray
