// The triangles of placed shapes, in world space.

#pragma once

#include "scene/query/placement.h"

namespace twinray {

/// Returns the tight AABB of all that is drawn. Unlike bounds_of(), it visits the vertices of rotated instances too.
Bounds tight_bounds_of(const Placements& placements);

/// Joins all the triangles that are drawn into one mesh. Analytic shapes have none. The mesh has normals, UVs or
/// colours only if every part has them. Throws InputError past the limit for triangles.
MeshData world_mesh_of(const Placements& placements);

}  // namespace twinray
