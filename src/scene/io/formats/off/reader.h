#pragma once

#include "scene/io/common/source_file.h"
#include "scene/io/common/warnings.h"
#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io {

/// Reads Geomview's Object File Format, as text. `origin` is subtracted from the positions before they are rounded to
/// floats. Assimp 5.2 would drop its large polygons and its face colours.
PolygonMesh read_off(const SourceFile& file, Warnings& warnings, DVec3 origin = DVec3(0));

}  // namespace twinray::io
