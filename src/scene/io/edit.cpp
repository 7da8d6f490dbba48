#include "scene/io/edit.h"

#include "scene/io/json/reader.h"

namespace twinray {

EditedScene edited_scene(const Scene& scene, std::string_view text, const std::filesystem::path& path,
                         const NamedMeshes& meshes) {
  io::Importer importer(scene);
  const io::SourceFile file(path, std::string(text));
  auto [contents, defined_materials] = io::read_json_edit(file, scene, meshes, importer);
  return {std::move(importer).finish(std::move(contents), path), std::move(defined_materials)};
}

}  // namespace twinray
