#pragma once

#include <filesystem>

#include "scene/graph/scene.h"
#include "scene/io/common/assets.h"

namespace twinray {

/// Writes the scene as a scene.json that loads to an equal graph and renders to the same bits. Nodes that the root
/// does not lead to are left out, and an automatic camera is written as the one that it stands for.
///
/// Large meshes go to the folder NAME.assets beside the file, where nothing is ever replaced or removed. The file
/// itself is replaced last and in one step, so a failure leaves an earlier scene at this path as it was.
///
/// Throws InputError if the scene is invalid or the path does not end with .json, and OutputError if writing fails.
void save_scene(const Scene& scene, const std::filesystem::path& path, Assets assets = Assets::packed);

/// Throws the errors that save_scene() would throw because of the path, as far as they can be foreseen. It writes
/// nothing.
void check_scene_destination(const std::filesystem::path& path);

}  // namespace twinray
