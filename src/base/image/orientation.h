#pragma once

#include <optional>

#include "base/image/texels.h"

namespace twinray {

/// Flips and transposes texels as the orientation tag of TIFF and EXIF says, so that they start at the top left.
/// Orientations 1 to 4 start at the top left, top right, bottom right and bottom left. So do 5 to 8, whose rows are the
/// image's columns. Returns nothing if the texels are upright already, or if the tag is invalid.
std::optional<Texels> apply_orientation(const Texels& texels, uint32_t orientation);

/// Calls apply_orientation() with the tag in the EXIF data of a JPEG file.
std::optional<Texels> apply_exif_orientation(const Texels& texels, std::string_view file_bytes);

}  // namespace twinray
