#include "scene/io/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/image/image_file.h"
#include "base/lowercase.h"
#include "base/read_file.h"
#include "scene/io/formats/gltf/reader.h"
#include "scene/io/formats/json/reader.h"
#include "scene/io/formats/mitsuba/reader.h"
#include "scene/io/formats/pbrt/reader.h"

namespace twinray::io {

std::span<const Format> formats() {
  static constexpr std::array all{
      Format{.extension = ".json", .reader = read_json, .has_choices = true},
      Format{.extension = ".gltf", .reader = read_gltf, .has_choices = true, .is_model = true},
      Format{.extension = ".glb", .reader = read_gltf, .has_choices = true, .is_model = true},
      Format{.extension = ".obj", .mesh_format = MeshFormat::obj, .is_model = true},
      Format{.extension = ".ply", .mesh_format = MeshFormat::ply, .is_model = true},
      Format{.extension = ".xml", .reader = read_mitsuba, .has_parameters = true},
      Format{".pbrt", read_pbrt}};
  return all;
}

bool is_readable_kind(const std::filesystem::path& path) {
  if (is_gzipped(path) && path.stem().has_extension()) return is_readable_kind(path.stem());
  static const std::vector<std::string> images = readable_image_extensions();
  constexpr std::array<std::string_view, 5> parts{".bin", ".mtl", ".gz", ".serialized", ".spd"};
  const std::string extension = lowercase_extension(path);
  return std::ranges::count(formats(), extension, &Format::extension) + std::ranges::count(images, extension) +
             std::ranges::count(parts, extension) >
         0;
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
