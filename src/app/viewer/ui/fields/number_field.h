#pragma once

#include <optional>
#include <string>

#include "base/field.h"

namespace twinray::viewer {

/// Edits a number, which can be dragged sideways, or clicked and typed into as a formula. What is typed is applied only
/// when the typing ends, or typing 512 samples would discard the film at 5.
bool edit_number(double& value, const Range& range, double speed, const char* format, bool is_whole = false);

double clamp_to_range(double value, const Range& range);

/// Returns, once, why what was last typed could not be used.
std::optional<std::string> take_typing_error();

}  // namespace twinray::viewer
