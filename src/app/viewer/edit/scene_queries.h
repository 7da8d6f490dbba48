#pragma once

#include "app/viewer/edit/document.h"
#include "scene/query/shape_counter.h"

// Queries about parts of the scene graph in world space. None of them expands more instances than it returns.

namespace twinray::viewer {

/// The world transforms of one mesh's instances. An analytic shape has its tessellation.
struct ShapeInstances {
  SharedMesh mesh;
  std::vector<Affine> placements;
};

/// The visible geometry at and below some nodes.
struct SubtreeGeometry {
  std::vector<ShapeInstances> shapes;
  Bounds bounds;  ///< Only the node's origin, if there are no shapes.
};

/// The most shapes whose bounds are found for a command, which the window waits for.
inline constexpr uint64_t max_framed_shapes = 1 << 21;

/// Collects the geometry at and below a node, or that of the whole scene if the path is empty. The result has no shapes
/// if there are more than `max_shapes`, or if their transforms are invalid.
SubtreeGeometry subtree_geometry(const Scene& scene, const NodePath& path, uint64_t max_shapes);

/// The same for several nodes together.
SubtreeGeometry joint_geometry(const Scene& scene, const NodePaths& paths, uint64_t max_shapes);

/// Leaves out the paths that lie below another, or that end at the same node as an earlier one. An edit of each of the
/// rest then changes nothing twice.
NodePaths outermost(const NodePaths& paths);

/// A light that has a position but no surface to click on, so the viewport draws a marker for it.
struct LightMarker {
  NodePath path;
  DVec3 position;
};

/// Returns markers for the first `most` visible lights.
std::vector<LightMarker> find_lights(const Scene& scene, size_t most);

}  // namespace twinray::viewer
