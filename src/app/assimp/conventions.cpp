#include "app/assimp/conventions.h"

#include <minizip/unzip.h>
#include <pugixml.hpp>

#include <map>
#include <memory>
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

/// Reads the unit from the start of a 3MF package's model, since Assimp drops it.
float metres_in_3mf(const char* path) {
  const std::unique_ptr<void, int (*)(unzFile)> package(unzOpen64(path), unzClose);
  std::string start(1 << 14, '\0');
  if (package && unzLocateFile(package.get(), "3D/3dmodel.model", 2) == UNZ_OK &&
      unzOpenCurrentFile(package.get()) == UNZ_OK)
    unzReadCurrentFile(package.get(), start.data(), static_cast<unsigned>(start.size() - 1));
  pugi::xml_document document;
  document.load_string(start.c_str());  // It keeps what it has parsed before the text breaks off.

  const std::map<std::string_view, float> units{
      {"micron", 1e-6f}, {"centimeter", 0.01f}, {"inch", 0.0254f}, {"foot", 0.3048f}, {"meter", 1}};
  const auto unit = units.find(document.document_element().attribute("unit").value());
  return unit != units.end() ? unit->second : 0.001f;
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

void apply_conventions(aiScene& scene, std::string_view extension, const char* path) {
  aiMatrix4x4& root = scene.mRootNode->mTransformation;
  if (extension == ".fbx" && scene.mMetaData != nullptr) root = world_from_fbx(*scene.mMetaData);
  if (extension == ".3mf") {
    const float unit = metres_in_3mf(path);
    root = aiMatrix4x4(unit, 0, 0, 0, 0, 0, unit, 0, 0, -unit, 0, 0, 0, 0, 0, 1) * root;
    decode_srgb_colors(scene);
  }
}

}  // namespace twinray::assimp
