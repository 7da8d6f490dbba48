#pragma once
// OpenColorIO, if the build has it.

#include <functional>

#include "base/image/color/display.h"

namespace twinray {

/// Returns the function from linear Rec. 709 to the values of a display's OpenColorIO view. Any thread may call it.
/// Throws InputError, with the names that there are, if the view cannot be had.
std::function<Rgb(Rgb)> make_ocio_view(const Display& display);

}  // namespace twinray
