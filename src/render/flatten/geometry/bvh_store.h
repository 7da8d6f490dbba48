#pragma once

#include <optional>

#include "base/math/affine.h"
#include "render/bvh/build.h"
#include "render/flatten/storage/flat_scene.h"
#include "render/flatten/storage/pool.h"
#include "scene/elements/mesh.h"

namespace twinray {

/// The triangles of a mesh, as they go into a tree.
struct BvhPart {
  SharedMesh mesh;
  std::optional<Affine> to_world;  ///< If absent, they stay in the mesh's own space.

  /// Always from the mesh's own vertices, so that no sequence of edits leaves a trace in the result. Absent if the
  /// triangle is unusable, before the transform or after it.
  std::optional<Triangle> triangle(uint32_t index) const {
    const Triangle own = mesh->triangle(index);
    if (!own.is_usable()) return std::nullopt;
    const Triangle placed = to_world ? to_world->triangle(own) : own;
    return placed.is_usable() ? std::optional(placed) : std::nullopt;
  }

  bool operator==(const BvhPart&) const = default;
};

/// A tree over the usable triangles of some parts, built but not yet stored. Any number may be built at once.
class TriangleBvh {
 public:
  TriangleBvh(std::vector<BvhPart> parts, const BvhBuilder& build);

  /// For a tree of one part in world space. If that has only shifted, the tree is refitted and not built again.
  void move_to(const Affine& to_world, const BvhBuilder& build);

  const WideBvh& tree() const { return tree_; }

  /// In leaf order. Its object is the index of its part.
  kernel::LeafTriangle leaf(uint32_t index) const;

 private:
  /// Empty for the unusable ones.
  std::vector<Bounds> triangle_boxes() const;

  std::vector<BvhPart> parts_;
  std::vector<std::vector<uint8_t>> seams_;
  std::vector<uint32_t> part_starts_;  ///< With the triangles of all parts numbered one after another.
  WideBvh tree_;
};

/// Where a tree lies in the flat arrays.
struct StoredBvh {
  Run nodes;
  Run triangles;
  Bounds bounds;

  uint32_t root() const { return nodes.first; }
};

/// Keeps all trees in one array of nodes and one of triangles.
class BvhStore {
 public:
  explicit BvhStore(FlatArrays& arrays) : nodes_(arrays.nodes), triangles_(arrays.triangles) {}

  StoredBvh add(const TriangleBvh& tree);

  /// For a tree whose primitives are kept elsewhere, from index 0.
  StoredBvh add(const WideBvh& tree) { return add(tree, {}); }

  /// Stores one node of such a tree again.
  void replace_node(const StoredBvh& stored, const WideBvh& tree, uint32_t index);

  void remove(const StoredBvh& tree);

  /// Makes the triangles of the marked parts unhittable. The tree's boxes stay as they are.
  void blank_parts(const StoredBvh& tree, const std::vector<bool>& marked);

 private:
  StoredBvh add(const WideBvh& tree, Run triangles);

  Pool<kernel::WideNode> nodes_;
  Pool<kernel::LeafTriangle> triangles_;
};

}  // namespace twinray
