#pragma once

#include "scene/io/importer/importer.h"

namespace twinray::io {

/// Reads a scene for pbrt-v4.
FileContents read_pbrt(const SourceFile& file, const Selection& selection, Importer& importer);

}  // namespace twinray::io
