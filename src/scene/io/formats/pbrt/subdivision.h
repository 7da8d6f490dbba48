#pragma once

#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io::pbrt {

/// Splits each triangle into four, so many times, by Loop's rules, and then moves the vertices onto the limit surface.
/// The mesh must have triangles and positions alone.
PolygonMesh subdivide(PolygonMesh mesh, uint32_t levels);

}  // namespace twinray::io::pbrt
