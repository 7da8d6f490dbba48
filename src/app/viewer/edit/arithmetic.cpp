#include "app/viewer/edit/arithmetic.h"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/in_quotes.h"

namespace twinray::viewer {

double evaluate_typed(std::string text, double present) {
  const std::string quoted = in_quotes(text);
  std::ranges::replace(text, ',', '.');
  if (text.starts_with('*') || text.starts_with('/')) text.insert(0, "x");
  try {
    mu::Parser parser;
    parser.DefineConst("pi", std::numbers::pi);
    parser.DefineConst("x", present);
    parser.SetExpr(text);
    const double value = parser.Eval();
    if (!std::isfinite(static_cast<float>(value))) throw InputError(quoted + " is not a finite number");
    return value;
  } catch (const mu::ParserError& error) {
    throw InputError(fmt::format("{} is not a number or a formula: {}", quoted, error.GetMsg()));
  }
}

}  // namespace twinray::viewer
