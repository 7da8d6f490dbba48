#pragma once

#include "app/viewer/edit/document.h"
#include "app/viewer/edit/projection.h"

// Finds the edges of a mesh's polygons in the picture, and makes them into creases.

namespace twinray::viewer {

/// The vertices at the ends of an edge. For a corner, they are the same.
struct Edge {
  uint32_t from, to;
};

/// From this sharpness on, a crease stays sharp at every level of subdivision.
inline constexpr float infinite_sharpness = 10;

/// A larger mesh has no wireframe, and its edges cannot be picked from beside it, or the window would be unresponsive.
inline constexpr size_t max_wireframe_triangles = 10'000;

/// pick_edge() tests every triangle, so a larger mesh is searched on a click, and not in each frame.
inline constexpr size_t max_hover_triangles = 200'000;

/// Whether a node's mesh is skinned or morphed, or may be once its file's animation is loaded. An edited copy of that
/// mesh would lose the animation.
bool may_deform(const Scene& scene, const NodePath& path);

/// Returns the active node's shape, if that is a quad, a box or a mesh of triangles, and does not deform.
std::optional<Shape> shape_to_crease(const Document& document);

/// Returns such a shape as a mesh, in the space of its node.
SharedMesh polygons_of(const Shape& shape);

/// Returns the edges of the polygons, without the diagonals that divide them into triangles. An edge is listed once for
/// each of its polygons.
std::vector<Edge> edges_of(const MeshData& mesh);

/// Returns those of the polygons that face the camera.
std::vector<Edge> front_edges_of(const MeshData& mesh, const Affine& world_from_mesh,
                                 const ScreenProjection& projection);

/// Returns the edge that is nearest to the cursor, of the first polygon under it. Within `reach` pixels of one of its
/// ends, that corner is returned. Beside the mesh, the edge itself must be within that reach.
std::optional<Edge> pick_edge(const MeshData& mesh, const Affine& world_from_mesh, const ScreenProjection& projection,
                              Vec2 cursor, float reach);

/// Removes the creases between an edge's two positions or, if there are none, adds one as the last.
void toggle_crease(MeshData& mesh, Edge edge, float sharpness);

}  // namespace twinray::viewer
