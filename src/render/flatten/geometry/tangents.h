#pragma once

#include "scene/elements/mesh.h"

namespace twinray {

/// Returns a tangent for each corner of each triangle, with its handedness in W. The mesh must have tangents, or else
/// normals and UVs. Missing tangents are generated as MikkTSpace does, which is what normal maps are baked for: each
/// face's dP/du is projected on the plane of the vertex normal, and averaged by angle over the faces that share the
/// vertex and the handedness.
std::vector<Vec4> corner_tangents(const Mesh& mesh);

}  // namespace twinray
