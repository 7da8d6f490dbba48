#pragma once

#include <map>

#include "scene/io/common/source_file.h"

namespace twinray::io {

/// For a name that holds <UDIM> or <UVTILE>, in any letter case: the files that match it, by their UDIM numbers. The
/// second stands for such as u1_v1, which is 1001.
std::map<uint32_t, std::filesystem::path> find_tiles(const std::string& name, const Place& place);

}  // namespace twinray::io
