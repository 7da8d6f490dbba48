#pragma once

#include "scene/io/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// A property that is a number, a colour, a spectrum or a texture. The last two become constants, with a warning.
Rgb read_color(const Element& object, std::string_view name, Rgb fallback);

}  // namespace twinray::io::mitsuba
