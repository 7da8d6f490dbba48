#pragma once

#include <assimp/scene.h>

#include "app/assimp/glb.h"

namespace twinray::assimp {

/// Returns a primitive with the mesh's vertices, faces and morph targets, and the weights of its bones.
ObjectText primitive_of(const aiMesh& mesh, Glb& glb);

/// Returns the numbers of a matrix, column by column.
std::vector<float> columns_of(const aiMatrix4x4& matrix);

}  // namespace twinray::assimp
