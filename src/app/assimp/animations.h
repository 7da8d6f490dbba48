#pragma once

#include "app/assimp/nodes.h"

namespace twinray::assimp {

void add_animation(const aiAnimation& animation, const NodeIndices& nodes, Glb& glb);

}  // namespace twinray::assimp
