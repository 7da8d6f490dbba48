#pragma once

#include "scene/io/polygon_mesh.h"
#include "scene/io/warnings.h"

namespace twinray::io {

/// The faces of all objects and groups of a Wavefront OBJ file, with UVs as the file has them.
PolygonMesh read_obj(const SourceFile& file, Warnings& warnings);

}  // namespace twinray::io
