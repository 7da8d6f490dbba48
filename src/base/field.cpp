#include "base/field.h"

#include <fmt/format.h>

namespace twinray {

std::string Range::describe() const {
  constexpr Range any;
  if (lowest == any.lowest && highest == any.highest) return "a finite number";
  if (highest == any.highest) return fmt::format("finite and {} {}", excludes_ends ? "above" : "at least", lowest);
  if (excludes_ends) return fmt::format("above {} and below {}", lowest, highest);
  return fmt::format("from {} to {}", lowest, highest);
}

std::string FieldProblem::describe() const { return fmt::format("\"{}\" {}", field, complaint); }

}  // namespace twinray
