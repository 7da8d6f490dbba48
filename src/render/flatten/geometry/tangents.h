#pragma once

#include "scene/elements/mesh.h"

namespace twinray {

/// A tangent for each corner of each triangle, of a mesh that has tangents, or normals and UVs. Missing ones are made
/// as MikkTSpace makes them, which is what normal maps are baked for: the faces' directions of U, laid in the plane of
/// the vertex normal and averaged by angle over the faces that share the vertex and the handedness.
std::vector<Vec4> corner_tangents(const Mesh& mesh);

}  // namespace twinray
