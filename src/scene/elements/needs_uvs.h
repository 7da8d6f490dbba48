#pragma once

#include "scene/elements/material.h"

namespace twinray {

/// Whether the look of a material, or of one of its fields, depends on the shape's UVs.
template <typename Value>
bool needs_uvs(const Value& value) {
  if constexpr (requires { value.texture; }) {
    return value.texture.has_value();
  } else if constexpr (std::is_same_v<Value, Boxed<Texture>>) {
    return value.has_value();
  } else if constexpr (HasFields<Value>) {
    bool needs = false;
    for_each_field(value, [&](const auto& /*field*/, const auto& member) { needs = needs || needs_uvs(member); });
    if constexpr (std::derived_from<Value, MicrofacetParams> || std::is_same_v<Value, Disney>)
      needs = needs || !value.anisotropy.is_always(0);
    if constexpr (requires { value.bsdf_params; }) {
      needs = needs || std::visit([](const auto& bsdf) { return needs_uvs(bsdf); }, value.bsdf_params);
    }
    return needs;
  } else {
    return false;
  }
}

}  // namespace twinray
