#pragma once

#include <assimp/scene.h>

#include <string_view>

namespace twinray::assimp {

/// Brings a scene to metres, with Y up and linear colours, where Assimp has not. `path` is that of the file.
void apply_conventions(aiScene& scene, std::string_view extension, const char* path);

}  // namespace twinray::assimp
