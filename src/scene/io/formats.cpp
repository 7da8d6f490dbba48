#include "scene/io/formats.h"

#include "base/read_file.h"
#include "scene/io/json/reader.h"
#include "scene/io/mitsuba/reader.h"

namespace twinray::io {

std::optional<MeshFormat> mesh_format_of(const std::filesystem::path& path) {
  const std::string extension = lowercase_extension(path);
  if (extension == ".obj") return MeshFormat::obj;
  if (extension == ".ply") return MeshFormat::ply;
  return std::nullopt;
}

Importer::Reader reader_for(const SourceFile& file) {
  const std::string extension = lowercase_extension(file.path());
  if (extension == ".json") return read_json;
  if (extension == ".xml") return read_mitsuba;
  file.fail("unknown format; the name of a scene must end with .json, .xml, .obj or .ply");
}

}  // namespace twinray::io
