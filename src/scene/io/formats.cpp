#include "scene/io/formats.h"

#include <array>

#include "scene/io/formats/converted/reader.h"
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
      Format{.extension = ".stl", .mesh_format = MeshFormat::stl, .is_model = true},
      Format{.extension = ".dae", .reader = read_through_assimp, .has_choices = true, .is_model = true},
      Format{.extension = ".fbx", .reader = read_through_assimp, .has_choices = true, .is_model = true},
      Format{.extension = ".3mf", .reader = read_through_assimp, .has_choices = true, .is_model = true},
      Format{.extension = ".3ds", .reader = read_through_assimp, .has_choices = true, .is_model = true},
      Format{.extension = ".off", .mesh_format = MeshFormat::off, .is_model = true},
      Format{.extension = ".usd", .reader = read_usd, .has_choices = true, .is_model = true},
      Format{.extension = ".usda", .reader = read_usd, .has_choices = true, .is_model = true},
      Format{.extension = ".usdc", .reader = read_usd, .has_choices = true, .is_model = true},
      Format{.extension = ".usdz", .reader = read_usd, .has_choices = true, .is_model = true},
      Format{.extension = ".xml", .reader = read_mitsuba, .has_parameters = true},
      Format{.extension = ".pbrt", .reader = read_pbrt},
      Format{.extension = ".vdb", .reader = read_volume, .is_model = true},
      Format{.extension = ".nvdb", .reader = read_volume, .is_model = true},
      Format{.extension = ".vol", .reader = read_volume, .is_model = true}};
  return FormatTable(rows);
}

}  // namespace twinray::io
