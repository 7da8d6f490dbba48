#pragma once

#include "scene/io/common/source_file.h"
#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io {

/// Reads one of the meshes of a Mitsuba .serialized file, of version 3 or 4.
PolygonMesh read_serialized(const SourceFile& file, uint32_t index);

}  // namespace twinray::io
