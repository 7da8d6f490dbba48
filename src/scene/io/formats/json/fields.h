#pragma once

#include <array>
#include <functional>
#include <map>
#include <variant>

#include "scene/elements/bsdf_params.h"
#include "scene/elements/calibration.h"
#include "scene/elements/medium.h"
#include "scene/elements/mesh.h"
#include "scene/io/common/messages.h"
#include "scene/io/json_parser/entry.h"

// These templates read any type that has a field list, and any variant of such types, from JSON. They know no
// particular type.

namespace twinray::io::json {

/// The callbacks that resolve references to images and materials. A type with no such fields can be read without them.
struct References {
  std::function<SharedImage(const Entry&)> image;
  std::function<MaterialId(const Entry&)> material;
  std::function<SharedImage(const Entry&)> required_image;  ///< It fails where `image` warns.
  std::function<SharedVoxels(const Entry& file, const std::string& name)> voxels;

  /// The callbacks for a light or a background, whose image cannot be left out as a texture can.
  References requiring_images() const { return {required_image, material, required_image, voxels}; }
};

template <typename Type>
Type read_object(const Entry& entry, const References& references = {});

/// Reads the name of a file, or an object that has one.
Grid read_grid(const Entry& entry, const References& references);

/// Whether a texture, or any that it is made of, names an image that could not be read.
bool lacks_image(const Entry& texture, const References& references);

template <typename Type>
Type read_value(const Entry& entry, const Range& range, Quantity quantity, const References& references) {
  if constexpr (std::is_same_v<Type, bool>) {
    return entry.as_bool();
  } else if constexpr (std::is_same_v<Type, float>) {
    return entry.as_float();
  } else if constexpr (std::is_same_v<Type, uint32_t>) {
    return entry.as_whole_number(range);
  } else if constexpr (std::is_same_v<Type, std::string>) {
    return entry.as_name();
  } else if constexpr (is_list<Type>) {
    Type list;
    for (const Entry& item : entry.items())
      list.push_back(read_value<typename Type::value_type>(item, range, quantity, references));
    return list;
  } else if constexpr (std::is_same_v<Type, Grid>) {
    return read_grid(entry, references);
  } else if constexpr (std::is_same_v<Type, SharedImage>) {
    return references.image(entry);
  } else if constexpr (std::is_same_v<Type, MaterialId>) {
    return references.material(entry);
  } else if constexpr (std::is_same_v<Type, Distortion>) {
    std::vector<double> numbers;
    for (const Entry& item : entry.items()) numbers.push_back(item.as_float());
    return entry.location().with_error_context([&] { return distortion_from(numbers); });
  } else if constexpr (HasFields<Type>) {
    return read_object<Type>(entry, references);
  } else if constexpr (std::is_enum_v<Type>) {
    return static_cast<Type>(entry.as_choice(entry.name(), names_of(Type{})));
  } else if constexpr (std::is_same_v<Type, Vec2> || std::is_same_v<Type, Vec3>) {
    return entry.as_vector<Type::length()>(quantity == Quantity::color || quantity == Quantity::size);
  } else {
    static_assert(is_optional<Type>);
    return read_value<typename Type::value_type>(entry, range, quantity, references);
  }
}

template <typename Type>
void read_field(const Entry& entry, const auto& field, Type& value, const References& references) {
  value = read_value<Type>(entry, field.range, field.quantity, references);
}

/// Reads an optional texture. One whose image is missing is left out.
void read_field(const Entry& entry, const auto& /*field*/, Boxed<Texture>& texture, const References& references) {
  texture = read_object<Texture>(entry, references);
  if (lacks_image(entry, references)) texture.reset();
}

/// Reads a plain value, or a texture that has the value as its "factor".
template <typename Type>
void read_field(const Entry& entry, const auto& field, Textured<Type>& parameter, const References& references) {
  if (!entry.is_object()) return read_field(entry, field, parameter.value, references);
  Object object(entry);
  Textured<Type> textured{Type(1), Texture{}};
  if (const auto factor = object.take("factor")) read_field(*factor, field, textured.value, references);
  take_fields(object, *textured.texture, references);
  object.finish();
  if (!lacks_image(entry, references)) parameter = textured;
}

/// Takes the members that the field list names, and checks their values. The object may have others.
template <HasFields Parameters>
void take_fields(Object& object, Parameters& parameters, const References& references = {}) {
  for_each_field(parameters, [&](const auto& field, auto& value) {
    if (const auto entry = object.take(field.name)) read_field(*entry, field, value, references);
  });
  if (const auto problem = find_problem(parameters)) object.fail(*problem);
}

/// Takes the member if it is null, and returns whether it was.
inline bool take_null(Object& object, std::string_view key) {
  const auto entry = object.peek(key);
  return entry && entry->is_null() && object.take(key);
}

/// Resets each field whose member is null to its default, which is what null means in edits and overrides.
template <HasFields Parameters>
void take_nulls(Object& object, Parameters& parameters) {
  for_each_field(parameters, [&](const auto& field, auto& value) {
    if (take_null(object, field.name)) value = Parameters().*field.member;
  });
}

/// Takes a mesh's arrays. A mesh is the one alternative of a variant that has arrays in place of a field list.
void take_fields(Object& object, SharedMesh& mesh, const References& references = {});
void take_curves(Object& object, SharedMesh& mesh);

template <typename Kind>
inline constexpr std::string_view type_name = Kind::type;

template <>
inline constexpr std::string_view type_name<SharedMesh> = "mesh";

/// Takes "type", which names the alternative and defaults to the first, and then that alternative's fields.
template <typename... Kinds>
void take_fields(Object& object, std::variant<Kinds...>& any, const References& references = {}) {
  constexpr std::array names{type_name<Kinds>...};
  const std::array<std::variant<Kinds...>, sizeof...(Kinds)> defaults{Kinds{}...};
  const auto type = object.take("type");
  if constexpr ((std::is_same_v<Kinds, SharedMesh> || ...)) {
    if (type && type->as_choice("type", std::array{type_name<Kinds>..., std::string_view("curves")}) == names.size())
      return take_curves(object, any.template emplace<SharedMesh>());
  }
  any = defaults[type ? type->as_choice("type", names) : 0];
  std::visit([&](auto& kind) { take_fields(object, kind, references); }, any);
}

template <typename Definition>
using ByName = std::map<std::string_view, Definition>;

/// Returns the definition that a string names, or fails at the string. `kind` tells the error what it is a name of.
template <typename Definition>
Definition& look_up(ByName<Definition>& definitions, const Entry& reference, std::string_view kind) {
  const std::string& name = reference.as_string();
  if (const auto found = definitions.find(name); found != definitions.end()) return found->second;
  reference.location().fail(unknown_name(kind, name, keys_of(definitions)));
}

inline std::string take_name(Object& object, std::string_view default_name) {
  const auto name = object.take("name");
  return name ? name->as_name() : std::string(default_name);
}

/// Reads an object that has no members but the type's own.
template <typename Type>
Type read_object(const Entry& entry, const References& references) {
  Object object(entry);
  Type result;
  take_fields(object, result, references);
  object.finish();
  return result;
}

}  // namespace twinray::io::json
