#pragma once

#include "scene/io/common/source_file.h"
#include "scene/io/common/warnings.h"
#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io {

/// Reads an STL file, as text or binary. Its normals are not used, and equal corners become one position. `origin` is
/// subtracted from the positions before they are rounded to floats.
PolygonMesh read_stl(const SourceFile& file, Warnings& warnings, DVec3 origin = DVec3(0));

/// Returns the triangles that a binary STL file declares, if its size agrees with that, and otherwise 0.
uint64_t count_binary_stl(std::string_view bytes);

}  // namespace twinray::io
