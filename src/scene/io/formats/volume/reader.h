#pragma once

#include "scene/io/importer/importer.h"

namespace twinray::io {

/// Reads a file of voxels as a model: a white medium in an invisible box, which scatters as often in a metre as the
/// file's main grid says.
FileContents read_volume(const SourceFile& file, const Selection& selection, Importer& importer);

}  // namespace twinray::io
