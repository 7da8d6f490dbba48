#pragma once

#include <optional>
#include <vector>

#include "scene/graph/node.h"

// Shapes and lights in world space, as place() lists them, and what is measured on those lists.

namespace twinray {

/// The chain of transforms from the world to a node that is animated, or that has an animated ancestor.
struct Trajectory {
  std::shared_ptr<const Trajectory> outer;  ///< Null if nothing further up is animated.
  Affine before;               ///< The fixed transform between `outer`'s space, or the world, and the node's parent.
  const Node* node = nullptr;  ///< The animated node whose transform ends this link, or null.

  /// Returns the transform to world space at a moment.
  Affine at(Moment moment) const;
};

/// One appearance of a shape in the world.
struct PlacedShape {
  NodeId node{};
  std::optional<MaterialId> material;  ///< If absent, a default Material.

  /// The triangles, or null for an analytic shape. The pointer is the scene's, and is valid until its next
  /// edit.
  const SharedMesh* mesh = nullptr;

  /// The transform to world space. It includes the size of an analytic shape.
  Affine world_from_shape;

  bool visible = true;
  bool is_doubled = false;                  ///< It is a mesh, and its node is `doubled`.
  bool is_dynamic = false;                  ///< Its node, or one above that, is `dynamic`.
  const AnalyticShape* analytic = nullptr;  ///< Null if the shape has triangles.

  Roles roles;
  Subdivision subdivision;

  /// The innermost instance or placed file that the shape is a part of, as the index of its first shape in scene order.
  /// Only place() sets it.
  uint32_t group = ungrouped;
  static constexpr uint32_t ungrouped = UINT32_MAX;
  static constexpr uint32_t opened_model = UINT32_MAX - 1;  ///< The group of a model that is the scene's own file.

  /// The shape's motion, or null if it is not animated. It is valid until the scene's next edit.
  std::shared_ptr<const Trajectory> trajectory;

  /// Whether the transform flattens the shape, as a scale of zero does.
  bool is_collapsed() const;
  bool is_drawn() const { return visible && !is_collapsed(); }

  /// Returns the AABB in object space.
  Bounds own_bounds() const { return mesh != nullptr ? (*mesh)->bounds() : Bounds{Vec3(-1), Vec3(1)}; }

  /// Returns an AABB in world space, in constant time. It is loose around a rotated mesh.
  Bounds bounds() const;

  /// What measure_triangles() finds. It ignores triangles that are already degenerate in object space.
  struct TriangleStats {
    Bounds bounds;            ///< The tight AABB in world space.
    uint64_t degenerate = 0;  ///< How many triangles become degenerate when rounded to floats in world space.
  };
  /// Transforms each triangle to world space, in parallel. The shape must be a mesh.
  TriangleStats measure_triangles() const;
};

struct PlacedLight {
  NodeId node{};
  Light light;  ///< Its `direction` is that of any `look_at`.
  Affine world_from_light;
  std::shared_ptr<const Trajectory> trajectory;
  Roles roles;
};

/// The graph with its instances and transforms multiplied out, in scene order: a node's shape, its instance, and
/// then its children. Hidden shapes are listed, so that hiding one does not renumber the rest; hidden lights are not.
struct Placements {
  std::vector<PlacedShape> shapes;
  std::vector<PlacedLight> lights;
};

/// For each shape, whether it has triangles that nothing else places and nothing moves. Such a shape is intersected
/// in world space. Hidden shapes count, so that showing or hiding one never moves another to a different space.
///
/// Equal meshes in different groups count as one. Whether two placements of a file share their meshes in memory depends
/// on how they got into the scene, and the image must not.
std::vector<bool> find_sole_placements(std::span<const PlacedShape> shapes);

/// Returns the AABB of all that is drawn. It is tight except around rotated instances, whose vertices are not visited
/// again.
Bounds bounds_of(const Placements& placements);

}  // namespace twinray
