#pragma once

#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io::pbrt {

/// Applies `levels` rounds of Loop subdivision, and then moves the vertices onto the limit surface. The mesh must have
/// only triangles and positions.
PolygonMesh subdivide(PolygonMesh mesh, uint32_t levels);

}  // namespace twinray::io::pbrt
