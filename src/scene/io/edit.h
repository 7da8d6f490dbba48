#pragma once

#include "scene/io/common/named_meshes.h"
#include "scene/io/load.h"

namespace twinray {

struct EditedScene : LoadedScene {
  /// The names of the materials that the text itself defines, without those of the files it places.
  std::vector<std::string> defined_materials;
};

/// Returns the scene with scene.json text applied to it as an edit. The text may name the scene's materials and
/// cameras, and the given meshes. The rules are in docs/python.md. `path` is as for load_scene_json(), and `root` as in
/// LoadOptions.
EditedScene edited_scene(const Scene& scene, std::string_view text, const std::filesystem::path& path,
                         const NamedMeshes& meshes = {}, const std::optional<std::filesystem::path>& root = {});

}  // namespace twinray
