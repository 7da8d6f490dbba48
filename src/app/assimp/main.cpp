// twinray-assimp .dae|.fbx|.3mf|.3ds: turns the file on its standard input into a GLB on its standard output. It
// opens no other file. It ends with status 2 and a message if it cannot.

#include <assimp/postprocess.h>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <iostream>

#include "app/assimp/animations.h"
#include "app/assimp/conventions.h"
#include "app/assimp/package_3mf.h"
#include "base/error.h"
#include "base/read_file.h"
#include "base/resource_limits.h"

namespace twinray::assimp {
namespace {

constexpr const char* input = "/proc/self/fd/0";

class NoFiles final : public Assimp::IOSystem {
 public:
  bool Exists(const char* /*path*/) const override { return false; }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* /*path*/, const char* /*mode*/) override { return nullptr; }
  void Close(Assimp::IOStream* /*file*/) override {}
};

std::unique_ptr<aiScene> import(const std::string& bytes, const std::string& extension) {
  Assimp::Importer importer;
  importer.SetIOHandler(new NoFiles);  // NOLINT(cppcoreguidelines-owning-memory): the importer owns it.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(), aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_GenBoundingBoxes,
      extension.c_str() + 1);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    std::string cause = importer.GetErrorString();
    if (cause.find("$$$") != std::string::npos) cause = "it is not in that format";  // Assimp's name for the input.
    throw InputError("not a readable " + extension + " file: " + cause);
  }

  // Joining vertices saves memory, but Assimp 5.2 loses their bones and morph targets on the way.
  const auto deforms = [](const aiMesh* mesh) { return mesh->HasBones() || mesh->mNumAnimMeshes > 0; };
  if (std::ranges::none_of(std::span(scene->mMeshes, scene->mNumMeshes), deforms))
    importer.ApplyPostProcessing(aiProcess_JoinIdenticalVertices);
  return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

std::string convert(const std::string& extension) {
  const auto [bytes, unit] = extension == ".3mf" ? simplify_3mf(input) : Package3mf{read_file(input)};
  const std::unique_ptr<aiScene> scene = import(bytes, extension);
  apply_conventions(*scene, extension, unit);
  Glb glb;
  if (scene->mNumMeshes == 0 && scene->mNumLights == 0) glb.warn("the file has no geometry that can be read");
  const NodeIndices nodes = add_nodes(*scene, glb);
  for (const aiAnimation* animation : std::span(scene->mAnimations, scene->mNumAnimations))
    add_animation(*animation, nodes, glb);
  return glb.bytes();
}

}  // namespace
}  // namespace twinray::assimp

int main(int argc, char** argv) try {
  if (argc != 2 || argv[1][0] != '.') throw twinray::InputError("twinray-assimp is run by Twinray, to read a model");
  twinray::limit_resources_by_input();
  return std::cout << twinray::assimp::convert(argv[1]) << std::flush ? 0 : 1;
} catch (const twinray::InputError& error) {
  std::cerr << error.what();
  return 2;
} catch (const std::exception&) {
  return 1;
}
