#pragma once

#include "scene/io/importer/importer.h"

namespace twinray::io {

/// Reads glTF 2.0, as text or as GLB, whichever the file holds.
FileContents read_gltf(const SourceFile& file, const Selection& selection, Importer& importer);

}  // namespace twinray::io
