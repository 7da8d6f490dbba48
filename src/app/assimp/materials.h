#pragma once

#include <assimp/scene.h>

#include "app/assimp/glb.h"

namespace twinray::assimp {

/// Adds each material and each image to the file, when it is first needed.
class Materials {
 public:
  Materials(const aiScene& scene, Glb& glb) : scene_(scene), glb_(glb) {}

  /// Returns the index of a mesh's material.
  std::string of(const aiMesh& mesh);

 private:
  ObjectText convert(const aiMaterial& material, const aiMesh& mesh);

  /// Returns the first texture of these kinds, or an empty object.
  ObjectText texture(const aiMaterial& material, std::initializer_list<aiTextureType> kinds);
  std::string image(const std::string& path);

  const aiScene& scene_;
  Glb& glb_;
  std::map<std::pair<uint32_t, bool>, std::string> materials_;  ///< The flag is whether the mesh has vertex colours.
  std::map<std::string, std::string> images_;
};

}  // namespace twinray::assimp
