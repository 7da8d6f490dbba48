#include "scene/io/save.h"

#include <algorithm>

#include "base/error.h"
#include "base/lowercase.h"
#include "base/write_file.h"
#include "scene/graph/loaded_file.h"
#include "scene/io/formats.h"
#include "scene/io/formats/json/writer.h"

namespace twinray {

void save_scene(const Scene& scene, const std::filesystem::path& path, Assets assets) {
  check_scene_destination(path);
  const auto places_destination = [&](const Node& node) {
    std::error_code absent;
    return node.file.record && equivalent(node.file.record->file->path, path, absent);
  };
  // Otherwise the file would include itself.
  if (std::ranges::any_of(scene.nodes(), places_destination)) assets = Assets::packed;
  write_file(path, io::write_json(scene, io::AssetFolder(path, assets, io::all_formats())));
}

void check_scene_destination(const std::filesystem::path& path) {
  if (lowercase_extension(path) != ".json") {
    throw InputError(path.string() + ": scenes are written as scene.json, so the name must end with .json");
  }
  check_writable(path);
}

}  // namespace twinray
