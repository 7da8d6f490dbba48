#pragma once

#include <unordered_set>

#include "render/flatten/geometry/attribute_store.h"
#include "render/flatten/geometry/blas_cache.h"
#include "render/flatten/geometry/world_blas.h"
#include "scene/query/light_groups.h"

namespace twinray {

/// Keeps the geometry of a flat scene up to date with the placed shapes: its objects, instances and attributes, and its
/// acceleration structure. That consists of the world BLAS, for meshes that are placed once, and a TLAS over the
/// instances, each of which refers to a BLAS or to an analytic shape.
///
/// The space in which a mesh is intersected changes the bits of the image, so it depends on the scene alone: world
/// space if the mesh is placed once, and object space otherwise. Only the choice of BLAS may depend on past edits.
class GeometryFlattener {
 public:
  explicit GeometryFlattener(FlatScene& flat) : flat_(&flat), bvh_store_(flat.arrays), attributes_(flat.arrays) {}

  /// Updates everything, and rebuilds the TLAS. `needs` is indexed by flat material. flatten_motion() must
  /// have been called first.
  void update(std::span<const PlacedShape> shapes, std::span<const MeshNeeds> needs, const LightGroups& groups,
              const BvhBuilder& build);

  /// The fast path for when only the transforms of a few instances among many have changed: it refits the TLAS. Returns
  /// false, having done nothing, if update() is needed or would be better.
  bool try_to_move(const PartialPlacements& moved);

  const AttributeStore& attributes() const { return attributes_; }

  /// The index of each shape's object.
  std::span<const uint32_t> object_indices() const { return object_indices_; }

 private:
  /// How traversal finds a shape: not at all, in the world BLAS, or through the TLAS. There it is a mesh with its own
  /// BLAS in world space, a mesh with a BLAS in object space, or an analytic shape.
  enum class Route : uint8_t { not_drawn, world_blas, own_world_space_blas, instanced_blas, analytic };

  void update_blases(std::span<const PlacedShape> shapes, const BvhBuilder& build);
  void update_objects(std::span<const PlacedShape> shapes);
  void update_instances(std::span<const PlacedShape> shapes, const BvhBuilder& build);
  kernel::Object make_object(const PlacedShape& shape, uint32_t index) const;
  kernel::Instance make_instance(const PlacedShape& shape, uint32_t index) const;

  FlatScene* flat_;
  LightGroups light_groups_;
  BvhStore bvh_store_;
  AttributeStore attributes_;
  WorldBlas world_blas_;
  BlasCache blas_cache_;
  WideBvh tlas_;
  std::vector<Bounds> tlas_node_bounds_;
  StoredBvh stored_tlas_;
  uint32_t object_count_ = 0;
  std::unordered_set<uint32_t> moved_shapes_;  ///< The shapes that have moved since the TLAS was built.

  // These arrays have an element for each shape.
  std::vector<Route> routes_;
  std::vector<uint32_t> object_indices_;
  std::vector<uint32_t> instance_indices_;
  std::vector<Bounds> boxes_;  ///< The AABB in the TLAS, or an empty box if the shape is not in it.
};

}  // namespace twinray
