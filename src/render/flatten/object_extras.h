#pragma once

#include "render/flatten/geometry/attribute_store.h"
#include "render/flatten/shading/grid_store.h"
#include "render/flatten/shading/materials.h"
#include "scene/query/light_groups.h"
#include "scene/query/placement.h"

namespace twinray {

/// Flattens what depends on both a shape's place and its material: the volumes of detailed media, and the inputs of
/// texture graphs.
class ExtrasFlattener {
 public:
  explicit ExtrasFlattener(FlatArrays& arrays) : arrays_(&arrays), grids_(arrays) {}

  /// The materials and the geometry must be up to date. Throws InputError past a limit.
  void update(const Scene& scene, std::span<const PlacedShape> shapes, const MaterialNeeds& needs,
              const AttributeStore& attributes, const LightGroups& groups);

 private:
  FlatArrays* arrays_;
  GridStore grids_;
};

}  // namespace twinray
