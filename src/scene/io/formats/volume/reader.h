#pragma once

#include "scene/io/importer/importer.h"

namespace twinray::io {

/// Reads a file of voxels as a model: a white medium in an invisible box, whose density follows the file's main grid.
/// At its densest it would have an optical depth of 20 along the box's diagonal, so that it shows at any size.
FileContents read_volume(const SourceFile& file, const Selection& selection, Importer& importer);

}  // namespace twinray::io
