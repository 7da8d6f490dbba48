#pragma once

#include <optional>

#include "base/math/affine.h"
#include "render/bvh/build.h"
#include "render/flatten/flat_scene.h"
#include "render/flatten/pool.h"
#include "scene/mesh.h"

namespace twinray {

/// The triangles of a mesh, as they go into a tree.
struct TreePart {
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

  bool operator==(const TreePart&) const = default;
};

/// A tree over the usable triangles of some parts, built but not yet stored. Any number may be built at once.
class TriangleTree {
 public:
  TriangleTree(std::vector<TreePart> parts, const TreeBuilder& build);

  /// For a tree of one part in world space. If that has only shifted, the tree is refitted and not built again.
  void move_to(const Affine& to_world, const TreeBuilder& build);

  const WideTree& tree() const { return tree_; }

  /// In leaf order. Its object is the index of its part.
  kernel::LeafTriangle leaf(uint32_t index) const;

 private:
  /// Empty for the unusable ones.
  std::vector<Bounds> triangle_boxes() const;

  std::vector<TreePart> parts_;
  std::vector<std::vector<uint8_t>> seams_;
  std::vector<uint32_t> part_starts_;  ///< With the triangles of all parts numbered one after another.
  WideTree tree_;
};

/// Where a tree lies in the flat arrays.
struct StoredTree {
  Run nodes;
  Run triangles;
  Bounds bounds;

  uint32_t root() const { return nodes.first; }
};

/// Keeps all trees in one array of nodes and one of triangles.
class TreeStore {
 public:
  explicit TreeStore(FlatArrays& arrays) : nodes_(arrays.nodes), triangles_(arrays.triangles) {}

  StoredTree add(const TriangleTree& tree);

  /// For a tree whose primitives are kept elsewhere, from index 0.
  StoredTree add(const WideTree& tree) { return add(tree, {}); }

  /// Stores one node of such a tree again.
  void replace_node(const StoredTree& stored, const WideTree& tree, uint32_t index);

  void remove(const StoredTree& tree);

  /// Makes the triangles of the marked parts unhittable. The tree's boxes stay as they are.
  void blank_parts(const StoredTree& tree, const std::vector<bool>& marked);

 private:
  StoredTree add(const WideTree& tree, Run triangles);

  Pool<kernel::WideNode> nodes_;
  Pool<kernel::LeafTriangle> triangles_;
};

}  // namespace twinray
