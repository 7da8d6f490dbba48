#pragma once

#include <map>

#include "scene/io/common/source_file.h"

namespace twinray::io {

/// Returns the files that match a name which holds <UDIM> or <UVTILE>, in any letter case, keyed by their UDIM numbers.
/// <UVTILE> stands for text such as u1_v1, which is tile 1001.
std::map<uint32_t, std::filesystem::path> find_tiles(const std::string& name, const SourceLocation& location);

}  // namespace twinray::io
