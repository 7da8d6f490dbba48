#include "scene/io/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/lowercase.h"
#include "base/read_file.h"
#include "scene/io/gltf/reader.h"
#include "scene/io/json/reader.h"
#include "scene/io/mitsuba/reader.h"
#include "scene/io/pbrt/reader.h"

namespace twinray::io {

std::span<const Format> formats() {
  static constexpr std::array all{Format{".json", read_json},
                                  Format{.extension = ".gltf", .reader = read_gltf, .has_choices = true},
                                  Format{.extension = ".glb", .reader = read_gltf, .has_choices = true},
                                  Format{".obj", nullptr, MeshFormat::obj},
                                  Format{".ply", nullptr, MeshFormat::ply},
                                  Format{.extension = ".xml", .reader = read_mitsuba, .has_parameters = true},
                                  Format{".pbrt", read_pbrt}};
  return all;
}

const Format& format_of(const std::filesystem::path& path) {
  const std::string extension = lowercase_extension(is_gzipped(path) ? path.stem() : path);
  for (const Format& format : formats()) {
    if (format.extension == extension) return format;
  }
  require_regular_file(path);
  throw InputError(fmt::format("{}: unknown format; the name of a scene must end with one of {}", path.string(),
                               fmt::join(scene_extensions(), ", ")));
}

}  // namespace twinray::io
