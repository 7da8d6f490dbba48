// Changes to a scene that are given as scene.json text. The rules are in docs/python.md.

#pragma once

#include "scene/io/common/named_assets.h"
#include "scene/io/load.h"

namespace twinray {

struct Edit {
  std::string_view text;
  NamedAssets assets;
  std::optional<std::filesystem::path> root;  ///< As in LoadOptions.
  std::filesystem::path path = "edit";        ///< As for load_scene_json().
};

struct EditedScene : LoadedScene {
  /// The names of the materials that the text itself defines, without those of the files it places.
  std::vector<std::string> defined_materials;
};

/// Throws InputError if no material has the name.
std::vector<MaterialId> materials_named(const Scene& scene, std::string_view name);

/// Returns the scene with the text applied to it. The text may name the scene's materials and cameras.
EditedScene edited_scene(const Scene& scene, const Edit& edit);

// The text for these three is an object with only the keys that are to change. They take no time in proportion to the
// rest of the scene, and leave it as it was if they throw.

/// Changes every material of a name, and returns the warnings.
std::vector<std::string> update_materials(Scene& scene, std::string_view name, const Edit& edit);

/// Changes the lights of those of the nodes that have one.
void update_lights(Scene& scene, std::span<const NodeId> nodes, const Edit& edit);

/// Changes the NodeRoles and the Subdivision of some nodes.
void update_roles(Scene& scene, std::span<const NodeId> nodes, const Edit& edit);

/// Decodes an image file, or finds it in the process's cache. Throws InputError.
SharedImage load_image(const std::filesystem::path& path, std::vector<std::string>& warnings);

/// Reads a grid from a .vdb, .nvdb or .vol file. An empty name stands for the file's main grid. Throws InputError.
SharedVoxels load_voxels(const std::filesystem::path& path, const std::string& name = {});

}  // namespace twinray
