#pragma once

#include <string>

#include "scene/elements/mesh.h"

namespace twinray::io {

/// Returns a binary PLY file with the mesh's arrays just as they are. V is not flipped, since 1 - v would round.
std::string write_ply(const MeshData& mesh);

}  // namespace twinray::io
