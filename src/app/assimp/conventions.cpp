#include "app/assimp/conventions.h"

#include <algorithm>
#include <span>

#include "base/image/color/srgb.h"

namespace twinray::assimp {
namespace {

/// An FBX file names the axis for each direction, and gives its unit in centimetres.
aiMatrix4x4 world_from_fbx(const aiMetadata& settings) {
  double centimetres = 1;
  if (float single = 1; !settings.Get("UnitScaleFactor", centimetres) && settings.Get("UnitScaleFactor", single))
    centimetres = single;

  aiMatrix4x4 matrix;
  for (int row = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    int32_t axis = row;
    int32_t sign = 1;
    settings.Get(name, axis);
    settings.Get(name + "Sign", sign);
    for (int column = 0; column < 3; ++column)
      matrix[row][column] = column == axis ? static_cast<float>(sign * centimetres / 100) : 0;
    ++row;
  }
  return std::isnormal(matrix.Determinant()) ? matrix : aiMatrix4x4();
}

void decode_srgb_colors(aiScene& scene) {
  const auto decode = [](aiColor4D& color) {
    color = {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), color.a};
  };
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    if (mesh->HasVertexColors(0)) std::ranges::for_each(std::span(mesh->mColors[0], mesh->mNumVertices), decode);
  }
  for (aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
    aiColor4D color;
    if (material->Get(AI_MATKEY_COLOR_DIFFUSE, color) != AI_SUCCESS) continue;
    decode(color);
    material->AddProperty(&color, 1, AI_MATKEY_COLOR_DIFFUSE);
  }
}

}  // namespace

void apply_conventions(aiScene& scene, std::string_view extension, float unit) {
  aiMatrix4x4& root = scene.mRootNode->mTransformation;
  if (extension == ".fbx" && scene.mMetaData != nullptr) root = world_from_fbx(*scene.mMetaData);
  if (extension == ".3mf") {
    root = aiMatrix4x4(unit, 0, 0, 0, 0, 0, unit, 0, 0, -unit, 0, 0, 0, 0, 0, 1) * root;
    decode_srgb_colors(scene);
  }
}

}  // namespace twinray::assimp
