#pragma once

#include "scene/io/meshops/polygon_mesh.h"

// These functions tessellate the round shapes that the renderer cannot intersect exactly. Each sweeps a profile
// counter-clockwise about +Z from +X, through `degrees`. U runs from 0 to 1 with the sweep, and V along the profile.

namespace twinray::io {

/// Returns an open cylinder. V rises with Z, and the front is outside.
PolygonMesh tube(float radius, float bottom, float top, float degrees = 360);
/// Returns the part of a sphere between two heights. V rises with Z, and the front is outside.
PolygonMesh zone_of_sphere(float radius, float bottom, float top, float degrees = 360);

/// Returns a disk or an annulus. V runs inwards, and the front faces +Z.
PolygonMesh ring(float radius, float inner_radius, float height, float degrees = 360);

}  // namespace twinray::io
