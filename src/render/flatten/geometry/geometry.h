#pragma once

#include <unordered_set>

#include "render/flatten/geometry/attribute_store.h"
#include "render/flatten/geometry/blas_cache.h"
#include "render/flatten/geometry/world_blas.h"

namespace twinray {

/// Keeps the objects, instances, trees and attributes of a flat scene in step with the placed shapes.
///
/// The space in which a mesh is intersected changes the bits of the image, so it follows from the scene alone: world
/// space if the mesh is placed once, and its own space otherwise. Which tree holds it may follow the edits.
class GeometryFlattener {
 public:
  explicit GeometryFlattener(FlatScene& flat) : flat_(&flat), trees_(flat.arrays), attributes_(flat.arrays) {}

  /// `needs_tangents` is by the index of a flat material. The tracks must be in place.
  void update(std::span<const PlacedShape> shapes, const std::vector<bool>& needs_tangents, const BvhBuilder& build);

  /// The quick way for a few instances among many, of which only the transforms have changed. It refits the top tree.
  /// Returns false, having done nothing, if update() is needed or would be better.
  bool try_to_move(const PartialPlacements& moved);

  /// For each of the shapes, the index of its object.
  std::span<const uint32_t> object_indices() const { return object_indices_; }

 private:
  /// How a shape reaches rays.
  enum class Route : uint8_t { not_drawn, shared_tree, own_world_tree, instanced_tree, round };

  void update_trees(std::span<const PlacedShape> shapes, const BvhBuilder& build);
  void update_objects(std::span<const PlacedShape> shapes);
  void update_instances(std::span<const PlacedShape> shapes, const BvhBuilder& build);
  kernel::Object make_object(const PlacedShape& shape, uint32_t index) const;
  kernel::Instance make_instance(const PlacedShape& shape, uint32_t index) const;

  FlatScene* flat_;
  BvhStore trees_;
  AttributeStore attributes_;
  WorldBlas shared_tree_;
  BlasCache own_trees_;
  WideBvh top_tree_;
  std::vector<Bounds> top_node_bounds_;
  StoredBvh stored_top_tree_;
  uint32_t object_count_ = 0;
  std::unordered_set<uint32_t> strays_;  ///< The shapes that have moved since the top tree was built.

  // For each shape.
  std::vector<Route> routes_;
  std::vector<uint32_t> object_indices_;
  std::vector<uint32_t> instance_indices_;
  std::vector<Bounds> boxes_;  ///< Empty unless it is in the top tree.
};

}  // namespace twinray
