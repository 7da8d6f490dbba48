#pragma once

#include <assimp/scene.h>

#include <string_view>

namespace twinray::assimp {

/// Brings a scene to metres, with Y up and linear colours, where Assimp has not. `unit` is that of a 3MF file.
void apply_conventions(aiScene& scene, std::string_view extension, float unit);

}  // namespace twinray::assimp
