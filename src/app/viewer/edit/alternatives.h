#pragma once

#include <utility>
#include <variant>

#include "base/field.h"

// Helpers that list the alternatives of the scene's std::variant types, so that a new shape, light or BSDF appears in
// the viewer's menus by itself.

namespace twinray::viewer {

/// Calls visit(T{}) for each alternative T that has a field list.
template <typename Variant, typename Visit>
void for_each_alternative(Visit visit) {
  const auto visit_one = [&]<typename T>(std::type_identity<T>) {
    if constexpr (HasFields<T>) visit(T{});
  };
  [&]<typename... Kinds>(std::type_identity<std::variant<Kinds...>>) {
    (visit_one(std::type_identity<Kinds>()), ...);
  }(std::type_identity<Variant>());
}

/// Returns `fresh` with the values of those fields of `old` that have the same name and type in both. A diffuse
/// material that is turned into a conductor thus keeps its colour.
template <HasFields Fresh, HasFields Old>
Fresh copy_matching_fields(Fresh fresh, const Old& old) {
  for_each_field(fresh, [&]<typename Value>(const auto& field, Value& value) {
    for_each_field(old, [&]<typename OldValue>(const auto& old_field, const OldValue& old_value) {
      if constexpr (std::is_same_v<Value, OldValue>) {
        if (field.name == old_field.name && !find_complaint(old_value, field.range)) value = old_value;
      }
    });
  });
  return fresh;
}

}  // namespace twinray::viewer
