#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <variant>

#include "base/field.h"
#include "scene/elements/bsdf_params.h"
#include "scene/elements/medium.h"
#include "scene/io/formats/json/text.h"

// These templates write any type that has a field list, and any variant of such types, as JSON. They know no particular
// type.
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

template <size_t size>
std::string value_text(std::array<float, size> list, Quantity /*quantity*/ = {}) {
  std::array<std::string, size> items;
  for (size_t index = 0; index < size; ++index) items[index] = value_text(list[index]);
  return list_text(items);
}

inline std::string value_text(const std::string& text, Quantity /*quantity*/ = {}) { return name_text(text); }

/// The callbacks that write references to images, materials and files. A type with no such fields can be written
/// without them.
struct Names {
  std::function<std::string(const SharedImage&)> image;
  std::function<std::string(MaterialId)> material;
  /// It writes the path of a file that need not exist.
  std::function<std::string(const std::filesystem::path&)> path;
  std::function<std::string(const Grid&)> grid;
};

template <typename Type>
ObjectText object_of(const Type& value, const Names& names = {});

template <typename Type>
std::string field_text(const Type& value, Quantity quantity, const Names& names) {
  if constexpr (is_optional<Type>) {
    return value ? field_text(*value, quantity, names) : "null";
  } else if constexpr (std::is_same_v<Type, SharedImage>) {
    return value ? names.image(value) : "null";
  } else if constexpr (std::is_same_v<Type, Grid>) {
    return value ? names.grid(value) : "null";
  } else if constexpr (is_list<Type>) {
    std::vector<std::string> items;
    items.reserve(value.size());
    for (const auto& item : value) items.push_back(field_text(item, quantity, names));
    return list_text(items);
  } else if constexpr (std::is_same_v<Type, MaterialId>) {
    return names.material(value);
  } else if constexpr (HasFields<Type>) {
    return object_of(value, names).text();
  } else {
    return value_text(value, quantity);
  }
}

template <typename Type>
std::string field_text(const Textured<Type>& parameter, Quantity quantity, const Names& names) {
  if (!parameter.texture) return value_text(parameter.value, quantity);
  ObjectText object = object_of(*parameter.texture, names);
  if (parameter.value != Type(1)) object.add("factor", value_text(parameter.value, quantity));
  return object.text();
}

/// Adds the fields that are not at their defaults to the object.
template <HasFields Parameters>
void put_fields(ObjectText& object, const Parameters& parameters, const Names& names = {}) {
  const Parameters defaults{};
  for_each_field(parameters, [&](const auto& field, const auto& value) {
    const std::string text = field_text(value, field.quantity, names);
    if (text != field_text(defaults.*field.member, field.quantity, names)) object.add(field.name, text);
  });
}

/// Adds "type", even if it is the default, and then the fields.
template <HasFields Kind>
void put_kind(ObjectText& object, const Kind& kind, const Names& names = {}) {
  object.add("type", string_text(Kind::type));
  put_fields(object, kind, names);
}

template <typename... Kinds>
void put_fields(ObjectText& object, const std::variant<Kinds...>& any, const Names& names = {}) {
  std::visit([&](const auto& kind) { put_kind(object, kind, names); }, any);
}

/// Returns an object whose only members are the value's fields.
template <typename Type>
ObjectText object_of(const Type& value, const Names& names) {
  ObjectText object;
  put_fields(object, value, names);
  return object;
}

}  // namespace twinray::io::json
