#pragma once

#include "scene/io/importer.h"

namespace twinray::io {

namespace json {
inline constexpr uint32_t newest_version = 1;
}

/// Reads scene.json, which docs/scene-format.md describes.
FileContents read_json(const SourceFile& file, const Selection& selection, Importer& importer);

}  // namespace twinray::io
