#include "scene/io/save.h"

#include <algorithm>

#include "base/error.h"
#include "base/lowercase.h"
#include "base/write_file.h"
#include "scene/io/json/writer.h"
#include "scene/keyframes.h"

namespace twinray {

void save_scene(const Scene& scene, const std::filesystem::path& path) {
  check_scene_destination(path);
  write_file(path, io::write_json(scene, io::SideFiles(path)));
}

bool has_unsaved_animation(const Scene& scene) {
  const auto is_foreign = [](const auto& motion) { return motion && curves_of(motion) == nullptr; };
  return is_foreign(scene.camera.motion) ||
         std::ranges::any_of(scene.cameras, [&](const NamedCamera& view) { return is_foreign(view.camera.motion); }) ||
         std::ranges::any_of(scene.nodes(),
                             [&](const Node& node) { return is_foreign(node.motion) || node.deformation; });
}

void check_scene_destination(const std::filesystem::path& path) {
  if (lowercase_extension(path) != ".json") {
    throw InputError(path.string() + ": scenes are written as scene.json, so the name must end with .json");
  }
  check_writable(path);
}

}  // namespace twinray
