#pragma once

#include "scene/elements/medium.h"
#include "scene/io/formats/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// Reads a <medium>. Returns nothing, with a warning, if its type is unknown. Its grids are in world space.
std::optional<Medium> read_medium(const Element& medium);

}  // namespace twinray::io::mitsuba
