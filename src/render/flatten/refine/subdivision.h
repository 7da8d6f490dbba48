#pragma once

#include "render/flatten/refine/welded_mesh.h"

namespace twinray {

/// Catmull-Clark subdivision to the limit surface, with OpenSubdiv. An edge stays sharp if its faces turn by
/// `crease_angle` or more. With no levels it only welds. Throws InputError if this build cannot subdivide.
WeldedMesh subdivide(const Mesh& cage, uint32_t levels, float crease_angle);

}  // namespace twinray
