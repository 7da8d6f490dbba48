#pragma once

#include "scene/io/polygon_mesh.h"
#include "scene/io/warnings.h"

namespace twinray::io {

/// The faces of a Stanford PLY file, with UVs as the file has them. Colours are sRGB, but for floats that are said to
/// be linear.
PolygonMesh read_ply(const SourceFile& file, Warnings& warnings, bool are_floats_linear = false);

}  // namespace twinray::io
