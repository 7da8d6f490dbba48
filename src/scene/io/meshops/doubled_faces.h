#pragma once

#include <span>

#include "scene/graph/scene.h"
#include "scene/io/meshops/polygon_mesh.h"

// Modellers with two-sided faces, such as SketchUp, export each face twice: at the same corners, in opposite windings.
// The two are one surface, and a ray should meet only the copy that faces it.

namespace twinray::io {

/// Triangulates the two copies of each doubled polygon in the same way, so that their triangles are doubled too.
void triangulate_doubled_faces(PolygonMesh& mesh);

/// Puts the doubled triangles at or below the given nodes into `doubled` nodes, unless the two sides would look
/// the same anyway. Returns whether it changed anything.
bool separate_doubled_faces(Scene& scene, std::span<const NodeId> roots);

}  // namespace twinray::io
