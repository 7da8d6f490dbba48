#pragma once

#include <optional>
#include <span>

#include "scene/query/placement.h"

namespace twinray {

/// How a placed shape is subdivided and displaced before it is rendered.
struct Refinement {
  SharedMesh cage;  ///< For an analytic shape, triangles that approximate it.
  uint32_t levels = 0;
  float crease_angle = 180;
  const Material* displaced_by = nullptr;  ///< It points into the scene.

  /// The number of triangles that it makes.
  uint64_t triangles() const;
};

/// Returns nothing for a shape that is rendered as it is. That includes curves, and meshes that deform.
std::optional<Refinement> refinement_of(const Scene& scene, const PlacedShape& shape);

/// Throws InputError if the shapes would be subdivided past the limit.
void check_refinements(const Scene& scene, std::span<const PlacedShape> shapes);

}  // namespace twinray
