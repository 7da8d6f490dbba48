#pragma once

#include "render/flatten/attribute_store.h"
#include "render/flatten/own_trees.h"
#include "render/flatten/shared_tree.h"

namespace twinray {

/// Keeps the objects, instances, trees and attributes of a flat scene in step with the placed shapes.
///
/// The space in which a mesh is intersected changes the bits of the image, so it follows from the scene alone: world
/// space if the mesh is placed once, and its own space otherwise. Which tree holds it may follow the edits.
class GeometryFlattener {
 public:
  explicit GeometryFlattener(FlatScene& flat) : flat_(&flat), trees_(flat.arrays), attributes_(flat.arrays) {}

  /// `needs_tangents` is by the index of a flat material.
  void update(std::span<const PlacedShape> shapes, const std::vector<bool>& needs_tangents);

  /// For each of the shapes, the index of its object.
  std::span<const uint32_t> object_indices() const { return object_indices_; }

 private:
  /// How a shape reaches rays.
  enum class Route : uint8_t { not_drawn, shared_tree, own_world_tree, instanced_tree, round };

  std::vector<Route> update_trees(std::span<const PlacedShape> shapes);
  void update_objects(std::span<const PlacedShape> shapes, std::span<const Route> routes);
  void update_instances(std::span<const PlacedShape> shapes, std::span<const Route> routes);

  FlatScene* flat_;
  TreeStore trees_;
  AttributeStore attributes_;
  SharedTree shared_tree_;
  OwnTrees own_trees_;
  StoredTree top_tree_;
  std::vector<uint32_t> object_indices_;
  uint32_t object_count_ = 0;
};

}  // namespace twinray
