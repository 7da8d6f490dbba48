#pragma once

#include "scene/io/common/warnings.h"
#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io {

struct PlyOptions {
  bool are_floats_linear = false;  ///< Of colours, which are otherwise sRGB.
  std::string color_attribute;     ///< As in MeshOptions.
  DVec3 origin{0};                 ///< It is subtracted from the positions before they are rounded to floats.
};

/// The faces of a Stanford PLY file, with UVs as the file has them.
PolygonMesh read_ply(const SourceFile& file, Warnings& warnings, const PlyOptions& options = {});

}  // namespace twinray::io
