#pragma once

#include <string>

namespace twinray::viewer {

/// Evaluates what was typed into a number's field, such as "1920/2" or "sqrt(2)". Text that begins with * or / goes on
/// from the `present` value. A comma may stand for the decimal point. Throws InputError.
double evaluate_typed(std::string text, double present);

}  // namespace twinray::viewer
