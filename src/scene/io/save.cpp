#include "scene/io/save.h"

#include "base/error.h"
#include "base/read_file.h"
#include "base/write_file.h"
#include "scene/io/json/writer.h"

namespace twinray {

void save_scene(const Scene& scene, const std::filesystem::path& path) {
  check_scene_destination(path);
  write_file(path, io::write_json(scene, io::SideFiles(path)));
}

void check_scene_destination(const std::filesystem::path& path) {
  if (lowercase_extension(path) != ".json") {
    throw InputError(path.string() + ": scenes are written as scene.json, so the name must end with .json");
  }
  check_writable(path);
}

}  // namespace twinray
