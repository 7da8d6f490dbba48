#pragma once

#include <optional>

#include "base/math/affine.h"
#include "render/bvh/build.h"
#include "render/flatten/geometry/curve_pieces.h"
#include "render/flatten/storage/flat_scene.h"
#include "render/flatten/storage/pool.h"
#include "scene/elements/mesh.h"

namespace twinray {

/// One mesh's contribution to a BLAS.
struct BvhPart {
  SharedMesh mesh;
  std::optional<Affine> to_world;  ///< If absent, the triangles stay in object space.

  /// Returns a triangle in the space of the BLAS, or nothing if it is unusable before the transform or after it. It is
  /// always computed from the mesh's own vertices, so that the result does not depend on earlier edits.
  std::optional<Triangle> triangle(uint32_t index) const {
    const Triangle own = mesh->triangle(index);
    if (!own.is_usable()) return std::nullopt;
    const Triangle placed = to_world ? to_world->triangle(own) : own;
    return placed.is_usable() ? std::optional(placed) : std::nullopt;
  }

  bool operator==(const BvhPart&) const = default;
};

/// A BLAS over the usable triangles of some meshes, or over the curves of one. It is built but not yet stored. Several
/// may be built in parallel.
class TriangleBvh {
 public:
  TriangleBvh(std::vector<BvhPart> parts, const BvhBuilder& build);

  /// Changes the transform of a BLAS that has a single part, in world space. A pure translation refits the BVH, and any
  /// other change rebuilds it.
  void move_to(const Affine& to_world, const BvhBuilder& build);

  const WideBvh& bvh() const { return bvh_; }

  /// Returns the triangle at an index in leaf order. Its object index is the index of its part.
  kernel::LeafTriangle leaf(uint32_t index) const;

 private:
  /// Returns the AABB of every triangle, which is empty for an unusable one.
  GrowingArray<Bounds> triangle_boxes() const;

  std::vector<BvhPart> parts_;
  std::vector<std::vector<uint8_t>> seams_;  ///< The result of find_seams() for each part.
  /// The index of each part's first triangle among those of all parts, and then the total.
  std::vector<uint32_t> part_starts_;
  std::vector<CurvePiece> pieces_;
  WideBvh bvh_;
};

/// Where a BVH lies in the flat arrays.
struct StoredBvh {
  Run nodes;
  Run triangles;
  Bounds bounds;

  uint32_t root() const { return nodes.first; }
};

/// Stores the TLAS and every BLAS in the scene's one array of nodes and one array of triangles.
class BvhStore {
 public:
  explicit BvhStore(FlatArrays& arrays) : nodes_(arrays.nodes), triangles_(arrays.triangles) {}

  /// Stores a BLAS and its triangles.
  StoredBvh add(const TriangleBvh& bvh);

  /// Stores the TLAS. Its primitives are instances, which the caller stores in leaf order from index 0.
  StoredBvh add(const WideBvh& bvh) { return add(bvh, {}); }

  /// Stores one node of the TLAS again, after a refit.
  void replace_node(const StoredBvh& stored, const WideBvh& bvh, uint32_t index);

  void remove(const StoredBvh& bvh);

  /// Replaces the triangles of the marked parts by degenerate ones, which no ray hits. The nodes do not change.
  void disable_parts(const StoredBvh& bvh, const std::vector<bool>& marked);

 private:
  StoredBvh add(const WideBvh& bvh, Run triangles);

  Pool<kernel::WideNode> nodes_;
  Pool<kernel::LeafTriangle> triangles_;
};

}  // namespace twinray
