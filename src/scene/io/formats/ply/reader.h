#pragma once

#include "scene/io/common/warnings.h"
#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io {

struct PlyOptions {
  bool are_floats_linear = false;  ///< Float colours are linear. All other colours are sRGB.
  std::string color_attribute;     ///< The Mitsuba attribute that gives the colours. See MeshOptions.
  DVec3 origin{0};                 ///< It is subtracted from the positions before they are rounded to floats.
};

/// Reads the faces of a Stanford PLY file. The UVs are as the file has them, with no flip.
PolygonMesh read_ply(const SourceFile& file, Warnings& warnings, const PlyOptions& options = {});

}  // namespace twinray::io
