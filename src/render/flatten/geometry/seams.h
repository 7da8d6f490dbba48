#pragma once

#include "scene/elements/mesh.h"

namespace twinray {

/// Finds the seams of a mesh: the edges that two coplanar triangles share. The origin of a new ray is kept away from a
/// triangle's other edges, but need not be from a seam. Returns each triangle's mask for kernel::LeafTriangle::seams(),
/// or an empty list if the mesh has no seams.
///
/// Only triangles that are large for their mesh are examined. On the others, keeping a point away from the edges moves
/// it by no more than floats can resolve across the mesh.
std::vector<uint8_t> find_seams(const Mesh& mesh);

}  // namespace twinray
