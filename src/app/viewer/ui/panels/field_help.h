#pragma once

#include <string_view>

namespace twinray::viewer {

/// What the inspector knows of a field beyond its name and its range.
struct FieldHelp {
  std::string_view name;
  std::string_view tooltip;
  float first_value = 1;  ///< What it becomes when it stops being automatic.
};

FieldHelp help_for(std::string_view name);

}  // namespace twinray::viewer
