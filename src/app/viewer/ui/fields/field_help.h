#pragma once

#include <string_view>

namespace twinray::viewer {

/// What the inspector knows of a field beyond its name and its range.
struct FieldHelp {
  std::string_view name;
  std::string_view tooltip;
  float first_value = 1;                  ///< What an optional number becomes when it gets a value.
  std::string_view absent = "Automatic";  ///< The word for an optional field that has none.
  bool is_light = false;                  ///< A colour is edited as a hue and one number.
};

FieldHelp help_for(std::string_view name);

}  // namespace twinray::viewer
