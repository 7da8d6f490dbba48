#pragma once

#include <optional>

#include "scene/io/importer.h"

// Which extension means which format.

namespace twinray::io {

/// Empty unless the file is a bare mesh.
std::optional<MeshFormat> mesh_format_of(const std::filesystem::path& path);

/// For a file that is not a bare mesh. Fails if the format is unknown.
Importer::Reader reader_for(const SourceFile& file);

}  // namespace twinray::io
