#pragma once

#include "base/math/affine.h"
#include "scene/elements/bsdf_params.h"
#include "scene/elements/camera.h"
#include "scene/graph/node.h"

// Conversions that the formats share.

namespace twinray::io {

/// Head-on, of a principled material with the default index of refraction and a `specular_color` of 1.
inline constexpr float usual_reflectance = 0.04f;

/// Turns our sphere so that the top of an image is at +Z, and U starts at +X and runs towards +Y.
inline const glm::dmat3 sphere_with_pole_at_z{DVec3(0, -1, 0), DVec3(0, 0, 1), DVec3(-1, 0, 0)};

/// Stands up a model whose up is +Z and whose front is -Y.
inline const Pose upright_from_z{.rotate = {-90, 0, 0}};

/// A target as far ahead as the camera is from the origin keeps the direction accurate when it is rounded to float.
inline Camera camera_at(DVec3 position, DVec3 forward, DVec3 up) {
  return {.position = position,
          .look_at = position + glm::normalize(forward) * max(glm::length(position), 1.0),
          .up = glm::normalize(up)};
}

/// Nothing for a distance that no scene reaches, such as the largest float, which exporters write for "no limit".
inline std::optional<float> limit_of_reach(double distance) {
  if (distance > limits::lengths.highest) return std::nullopt;
  return static_cast<float>(distance);
}

/// For a format whose UV origin is at the bottom left, and whose meshes have had their V flipped: the texture is looked
/// up at scale * UV + offset in the format's own terms.
inline void map_from_bottom_left(Texture& texture, Vec2 scale, Vec2 offset) {
  texture.scale = scale;
  texture.offset = {offset.x, 1 - scale.y - offset.y};
}

/// Of microfacets whose highlight is as wide as a Blinn-Phong one (Walter et al., 2007).
inline float roughness_of_exponent(float exponent) { return sqrt(sqrt(2 / (exponent + 2))); }

/// Gives a rough scatterer these roughnesses along U and along V. They are from 0 to 1.
template <std::derived_from<MicrofacetParams> Kind>
void set_roughnesses(Kind& kind, float along_u, float along_v) {
  const float smoother = min(along_u, along_v);
  const float rougher = max(along_u, along_v);
  kind.roughness = smoother;
  if (smoother == rougher) return;
  kind.anisotropy = sqrt((square(rougher) - square(smoother)) / (1 - square(smoother)));
  kind.anisotropy_rotation = along_v == rougher ? 90.0f : 0.0f;
}

/// Whether the material looks different if the shape's UVs do.
template <typename Value>
bool needs_uvs(const Value& value) {
  if constexpr (requires { value.texture; }) {
    return value.texture.has_value();
  } else if constexpr (HasFields<Value>) {
    bool needs = false;
    for_each_field(value, [&](const auto& /*field*/, const auto& member) { needs = needs || needs_uvs(member); });
    if constexpr (std::derived_from<Value, MicrofacetParams>) needs = needs || !value.anisotropy.is_always(0);
    if constexpr (requires { value.bsdf_params; }) {
      needs =
          needs || value.normal_map || std::visit([](const auto& kind) { return needs_uvs(kind); }, value.bsdf_params);
    }
    return needs;
  } else {
    return false;
  }
}

}  // namespace twinray::io
