// Reading an object as changes to what is there already, as overrides and the APIs' updates give them.

#pragma once

#include "scene/elements/light.h"
#include "scene/elements/material.h"
#include "scene/io/formats/json/fields.h"

namespace twinray::io::json {

/// Clears the fields that would override one that the object sets, such as a camera's focal length if it sets "fov".
template <HasFields Parameters>
void clear_alternatives(Object& object, Parameters& parameters) {
  const auto is_set = [&](const char* key) { return object.peek(key) && !object.peek(key)->is_null(); };
  if constexpr (std::is_same_v<Parameters, Camera>) {
    if (is_set("fov")) parameters.focal_length.reset();
    if (is_set("aperture")) parameters.f_stop.reset();
    if (is_set("focus_distance")) parameters.focus_point.reset();
    if (is_set("focus_distance") || is_set("focus_point")) parameters.focus_node.clear();
  } else if constexpr (requires { parameters.direction, parameters.look_at; }) {
    if (is_set("direction")) parameters.look_at.reset();
  }
  if constexpr (std::is_same_v<Parameters, AreaLight>) {
    if (is_set("radiance")) parameters.power.reset();
    if (is_set("power")) parameters.radiance.reset();
  }
}

/// Takes fields as take_fields() does, except that null restores a default, a plain value drops a texture, and a
/// "factor" alone keeps the texture.
template <HasFields Parameters>
void take_changes(Object& object, Parameters& parameters, const References& references) {
  take_nulls(object, parameters);
  clear_alternatives(object, parameters);
  for_each_field(parameters, [&](const auto& field, auto& value) {
    if constexpr (requires { value.texture; }) {
      const auto entry = object.peek(field.name);
      if (!entry || entry->is_null()) return;
      if (!entry->is_object()) {
        value.texture.reset();
      } else if (entry->members().size() == 1 && entry->members().front().key == "factor") {
        read_field(Entry(object.take(field.name).value().members().front()), field, value.value, references);
      }
    }
  });
  take_fields(object, parameters, references);
}

/// What a "type" does that the value has already. Another type always starts from its defaults.
enum class SameType : uint8_t { restores_defaults, keeps_values };

template <typename... Kinds>
void take_variant_changes(Object& object, std::variant<Kinds...>& any, const References& references,
                          SameType same_type) {
  if (const auto type = object.peek("type")) {
    constexpr std::array names{type_name<Kinds>...};
    if (same_type == SameType::restores_defaults || type->as_choice("type", names) != any.index())
      return take_fields(object, any, references);
    object.take("type");
  }
  std::visit([&](auto& kind) { take_changes(object, kind, references); }, any);
}

inline void take_material_changes(Object& object, Material& material, const References& references,
                                  SameType same_type) {
  take_variant_changes(object, material.bsdf_params, references, same_type);
  take_changes(object, material, references);
}

}  // namespace twinray::io::json
