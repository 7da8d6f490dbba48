#pragma once

#include "scene/io/importer/format_table.h"

namespace twinray::io {

// These formats are read by another program, which turns the file into a GLB with the extension TWINRAY_scene. A file
// that crashes that program is refused.

/// Reads COLLADA, FBX, 3MF or 3DS, through twinray-assimp.
FileContents read_through_assimp(const SourceFile& file, const Selection& selection, Importer& importer);

/// Reads USD in any of its forms, through twinray-usd.
FileContents read_usd(const SourceFile& file, const Selection& selection, Importer& importer);

}  // namespace twinray::io
