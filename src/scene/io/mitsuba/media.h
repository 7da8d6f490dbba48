#pragma once

#include "scene/io/mitsuba/element.h"
#include "scene/medium.h"

namespace twinray::io::mitsuba {

/// Of a <medium>. Absent if it cannot be had, and then there has been a warning.
std::optional<Medium> read_medium(const Element& medium);

}  // namespace twinray::io::mitsuba
