#include "scene/io/formats.h"

#include <array>

#include "scene/io/formats/gltf/reader.h"
#include "scene/io/formats/json/reader.h"
#include "scene/io/formats/mitsuba/reader.h"
#include "scene/io/formats/pbrt/reader.h"
#include "scene/io/formats/volume/reader.h"

namespace twinray::io {

FormatTable all_formats() {
  static constexpr std::array rows{
      Format{.extension = ".json", .reader = read_json, .has_choices = true},
      Format{.extension = ".gltf", .reader = read_gltf, .has_choices = true, .is_model = true},
      Format{.extension = ".glb", .reader = read_gltf, .has_choices = true, .is_model = true},
      Format{.extension = ".obj", .mesh_format = MeshFormat::obj, .is_model = true},
      Format{.extension = ".ply", .mesh_format = MeshFormat::ply, .is_model = true},
      Format{.extension = ".xml", .reader = read_mitsuba, .has_parameters = true},
      Format{.extension = ".pbrt", .reader = read_pbrt},
      Format{.extension = ".vdb", .reader = read_volume, .is_model = true},
      Format{.extension = ".nvdb", .reader = read_volume, .is_model = true},
      Format{.extension = ".vol", .reader = read_volume, .is_model = true}};
  return FormatTable(rows);
}

}  // namespace twinray::io
