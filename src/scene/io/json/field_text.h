#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <variant>

#include "base/field.h"
#include "scene/io/json/text.h"

// Writes any type that has a field list, and any variant of such types. Nothing here knows a particular one.
//
// A float is written with the fewest digits that read back as the same bits. So values are compared by their texts,
// which tell -0 from 0.

namespace twinray::io::json {

template <typename Scalar>
std::string value_text(Scalar value, Quantity /*quantity*/ = {}) {
  if constexpr (std::is_enum_v<Scalar>) {
    return string_text(names_of(value).at(static_cast<size_t>(value)));
  } else {
    static_assert(std::is_arithmetic_v<Scalar>);
    return fmt::format("{}", value);
  }
}

template <int size, typename Scalar>
std::string value_text(glm::vec<size, Scalar> vector, Quantity quantity = {}) {
  std::array<std::string, size> components;
  for (int i = 0; i < size; ++i) components[i] = value_text(vector[i]);
  const bool may_be_one_number = quantity == Quantity::color || quantity == Quantity::size;
  return may_be_one_number && std::ranges::count(components, components[0]) == size ? components[0]
                                                                                    : list_text(components);
}

template <typename Type>
std::string value_text(const std::optional<Type>& value, Quantity quantity = {}) {
  return value ? value_text(*value, quantity) : "null";
}

/// Adds the fields that are not at their defaults.
template <HasFields Parameters>
void put_fields(ObjectText& object, const Parameters& parameters) {
  const Parameters defaults{};
  for_each_field(parameters, [&](const auto& field, const auto& value) {
    const std::string text = value_text(value, field.quantity);
    if (text != value_text(defaults.*field.member, field.quantity)) object.add(field.name, text);
  });
}

/// Adds "type", even if it is the default, and then the fields.
template <HasFields Kind>
void put_kind(ObjectText& object, const Kind& kind) {
  object.add("type", string_text(Kind::type));
  put_fields(object, kind);
}

template <typename... Kinds>
void put_fields(ObjectText& object, const std::variant<Kinds...>& any) {
  std::visit([&](const auto& kind) { put_kind(object, kind); }, any);
}

/// An object that has no members but the type's own.
template <typename Type>
ObjectText object_of(const Type& value) {
  ObjectText object;
  put_fields(object, value);
  return object;
}

}  // namespace twinray::io::json
