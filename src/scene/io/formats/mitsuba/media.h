#pragma once

#include "scene/elements/medium.h"
#include "scene/io/formats/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// Of a <medium>. Absent if it cannot be had, and then there has been a warning.
std::optional<Medium> read_medium(const Element& medium);

}  // namespace twinray::io::mitsuba
