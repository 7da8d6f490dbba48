#pragma once

#include <optional>

#include "base/image/texels.h"

namespace twinray {

/// Returns a photograph's texels turned as the EXIF data of its JPEG file says, or nothing if they are upright.
std::optional<Texels> turned_upright(const Texels& texels, std::string_view file_bytes);

}  // namespace twinray
