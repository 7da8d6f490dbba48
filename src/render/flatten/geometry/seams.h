#pragma once

#include "scene/elements/mesh.h"

namespace twinray {

/// For each triangle, what kernel::LeafTriangle::seams() gives; empty if no triangle has any. Only triangles that are
/// large for their mesh are looked at: on the others, keeping a point from the edges moves it by no more than floats
/// can resolve across the mesh.
std::vector<uint8_t> find_seams(const Mesh& mesh);

}  // namespace twinray
