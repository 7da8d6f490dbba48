#pragma once

#include <array>
#include <variant>

#include "scene/io/json/entry.h"
#include "scene/mesh.h"

// Reads any type that has a field list, and any variant of such types. Nothing here knows a particular one.

namespace twinray::io::json {

template <typename Type>
Type read_value(const Entry& entry, const Range& range, Quantity quantity) {
  if constexpr (std::is_same_v<Type, bool>) {
    return entry.as_bool();
  } else if constexpr (std::is_same_v<Type, float>) {
    return entry.as_float();
  } else if constexpr (std::is_same_v<Type, uint32_t>) {
    return entry.as_whole_number(range);
  } else if constexpr (std::is_enum_v<Type>) {
    return static_cast<Type>(entry.as_choice(entry.name(), names_of(Type{})));
  } else if constexpr (std::is_same_v<Type, Vec2> || std::is_same_v<Type, Vec3>) {
    return entry.as_vector<Type::length()>(quantity == Quantity::color || quantity == Quantity::size);
  } else {
    static_assert(std::is_same_v<Type, std::optional<typename Type::value_type>>);
    return read_value<typename Type::value_type>(entry, range, quantity);
  }
}

/// Takes the members that the field list names, and checks their values. The object may have others.
template <HasFields Parameters>
void take_fields(Object& object, Parameters& parameters) {
  for_each_field(parameters, [&]<typename Type>(const auto& field, Type& value) {
    if (const auto entry = object.take(field.name)) value = read_value<Type>(*entry, field.range, field.quantity);
  });
  if (const auto problem = find_problem(parameters)) object.fail(*problem);
}

/// A mesh is the one alternative of a variant that has arrays in place of a field list.
void take_fields(Object& object, SharedMesh& mesh);

template <typename Kind>
inline constexpr std::string_view type_name = Kind::type;

template <>
inline constexpr std::string_view type_name<SharedMesh> = "mesh";

/// Takes "type", which names the alternative and defaults to the first, and then that alternative's fields.
template <typename... Kinds>
void take_fields(Object& object, std::variant<Kinds...>& any) {
  constexpr std::array names{type_name<Kinds>...};
  const std::array<std::variant<Kinds...>, sizeof...(Kinds)> defaults{Kinds{}...};
  const auto type = object.take("type");
  any = defaults[type ? type->as_choice("type", names) : 0];
  std::visit([&](auto& kind) { take_fields(object, kind); }, any);
}

inline std::string take_name(Object& object, std::string_view default_name) {
  const auto name = object.take("name");
  return name ? name->as_name() : std::string(default_name);
}

/// Reads an object that has no members but the type's own.
template <typename Type>
Type read_object(const Entry& entry) {
  Object object(entry);
  Type result;
  take_fields(object, result);
  object.finish();
  return result;
}

}  // namespace twinray::io::json
