#include "scene/io/load.h"

#include "scene/io/importer.h"
#include "scene/io/json/reader.h"

namespace twinray {

LoadedScene load_scene(const std::filesystem::path& path) { return io::Importer().load(path); }

LoadedScene load_scene_json(std::string_view text, const std::filesystem::path& path) {
  return io::Importer().load(io::SourceFile(path, std::string(text)), io::read_json);
}

}  // namespace twinray
