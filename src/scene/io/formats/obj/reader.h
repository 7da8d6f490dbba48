#pragma once

#include "scene/io/common/warnings.h"
#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io {

/// Reads the faces of all objects and groups of a Wavefront OBJ file, with UVs as the file has them. `origin` is
/// subtracted from the positions before they are rounded to floats.
PolygonMesh read_obj(const SourceFile& file, Warnings& warnings, DVec3 origin = DVec3(0));

}  // namespace twinray::io
