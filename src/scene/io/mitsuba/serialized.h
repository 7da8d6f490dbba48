#pragma once

#include "scene/io/polygon_mesh.h"
#include "scene/io/source_file.h"

namespace twinray::io {

/// One of the meshes of a Mitsuba .serialized file, of version 3 or 4.
PolygonMesh read_serialized(const SourceFile& file, uint32_t index);

}  // namespace twinray::io
