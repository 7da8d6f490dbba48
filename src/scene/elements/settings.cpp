#include "scene/elements/settings.h"

#include <fmt/format.h>

namespace twinray {

std::optional<FieldProblem> RenderSettings::find_conflict() const {
  if (uint64_t{width} * height <= limits::pixels) return std::nullopt;
  return FieldProblem{"width", fmt::format("times height is over the limit of {} pixels", limits::pixels)};
}

}  // namespace twinray
