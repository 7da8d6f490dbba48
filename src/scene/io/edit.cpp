#include "scene/io/edit.h"

#include "scene/io/formats.h"
#include "scene/io/formats/json/reader.h"

namespace twinray {

EditedScene edited_scene(const Scene& scene, std::string_view text, const std::filesystem::path& path,
                         const NamedMeshes& meshes, const std::optional<std::filesystem::path>& root) {
  std::vector<std::string> defined_materials;
  const io::ImportOptions options{.formats = io::all_formats(), .root = root, .base = &scene};
  LoadedScene loaded = io::import_with(options, [&](io::Importer& importer) {
    io::SourceFile file(path, std::string(text), importer.access());
    file.trust();
    io::EditContents edit = io::read_json_edit(file, scene, meshes, importer);
    defined_materials = std::move(edit.defined_materials);
    return importer.finish(std::move(edit.contents), path);
  });
  return {std::move(loaded), std::move(defined_materials)};
}

}  // namespace twinray
