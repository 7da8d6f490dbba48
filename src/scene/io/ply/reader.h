#pragma once

#include "scene/io/polygon_mesh.h"
#include "scene/io/warnings.h"

namespace twinray::io {

/// The faces of a Stanford PLY file, with UVs as the file has them.
PolygonMesh read_ply(const SourceFile& file, Warnings& warnings);

}  // namespace twinray::io
