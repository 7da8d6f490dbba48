#pragma once

#include "scene/io/load.h"

namespace twinray {

using NamedMeshes = std::map<std::string, SharedMesh, std::less<>>;

struct EditedScene : LoadedScene {
  std::vector<std::string> defined_materials;  ///< The names of those in the text itself, and not in its files.
};

/// The scene with scene.json text applied to it, which may name its materials and cameras, and these meshes. The rules
/// are in docs/python.md. `path` is as for load_scene_json(), and `root` as in LoadOptions.
EditedScene edited_scene(const Scene& scene, std::string_view text, const std::filesystem::path& path,
                         const NamedMeshes& meshes = {}, const std::optional<std::filesystem::path>& root = {});

}  // namespace twinray
