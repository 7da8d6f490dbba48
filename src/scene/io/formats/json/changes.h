// Reading an object as changes to what is there already, as overrides and the APIs' updates give them.

#pragma once

#include "scene/elements/material.h"
#include "scene/io/formats/json/fields.h"

namespace twinray::io::json {

/// Takes fields as take_fields() does, except that null restores a default, a plain value drops a texture, and a
/// "factor" alone keeps the texture.
template <HasFields Parameters>
void take_changes(Object& object, Parameters& parameters, const References& references) {
  take_nulls(object, parameters);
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
