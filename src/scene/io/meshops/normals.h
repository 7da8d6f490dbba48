#pragma once

#include "scene/io/meshops/polygon_mesh.h"

// These functions make vertex normals for meshes whose files have none. The normals of the faces around a vertex are
// averaged, weighted by angle, which makes the result independent of how faces are split into triangles (Thürmer and
// Wüthrich, "Computing Vertex Normals from Polygonal Facets").

namespace twinray::io {

/// Returns a normal for each of the mesh's positions.
std::vector<Vec3> smooth_normals(const MeshData& mesh);

/// Gives a normal to each corner that has none and whose face is in a smoothing group.
void smooth_within_groups(PolygonMesh& mesh);

}  // namespace twinray::io
