#pragma once

#include <string_view>

namespace twinray::viewer {

/// What the inspector knows of a field beyond its name and its range.
struct FieldHelp {
  std::string_view name;
  std::string_view tooltip;
  float first_value = 1;                  ///< What a number becomes when it gets a value, or at 0 a texture.
  std::string_view absent = "Automatic";  ///< The word for an optional field that has none.
  bool is_light = false;                  ///< A colour is edited as a hue and one number.
};

/// `parent` names the field that holds this one. A row called "parent.name" comes before one called "name".
FieldHelp help_for(std::string_view name, std::string_view parent = {});

}  // namespace twinray::viewer
