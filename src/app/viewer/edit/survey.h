#pragma once

#include "scene/query/shape_counter.h"

// Questions about parts of the placed scene. None of them multiplies out more of the instancing than it returns.

namespace twinray::viewer {

/// The places of one mesh in the world, or of the unit sphere if the mesh is null.
struct ShapeCopies {
  SharedMesh mesh;
  std::vector<Affine> placements;
};

/// What is drawn at and below one node.
struct Extent {
  std::vector<ShapeCopies> shapes;
  Bounds bounds;  ///< Only the node's origin, if there are no shapes.
};

/// Of the whole scene if the path is empty. It has no shapes if they are more than `most_shapes`, or cannot be placed.
Extent extent_of(const Scene& scene, const NodePath& path, uint64_t most_shapes);

/// A light that has a place, but no surface to click on.
struct LightMarker {
  NodePath path;
  DVec3 position;
};

/// The first of the visible lights.
std::vector<LightMarker> find_lights(const Scene& scene, size_t most);

}  // namespace twinray::viewer
