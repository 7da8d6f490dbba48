#pragma once

#include <glm/matrix.hpp>
#include "base/math/affine.h"
#include "scene/elements/bsdf_params.h"
#include "scene/elements/camera.h"
#include "scene/graph/node.h"
#include "scene/io/common/source_file.h"

// These helpers convert the conventions of other formats to ours. Several readers share them.

namespace twinray::io {

/// The reflectance at normal incidence (F0) of a principled material with the default index of refraction and a
/// `specular_color` of 1.
inline constexpr float default_f0 = 0.04f;

/// The rotation of our sphere that puts the top of an image at +Z, with U starting at +X and running towards +Y.
inline const glm::dmat3 sphere_with_pole_at_z{DVec3(0, -1, 0), DVec3(0, 0, 1), DVec3(-1, 0, 0)};

/// The rotation that makes a model upright if its up axis is +Z and its front is -Y.
inline const Pose upright_from_z{.rotate = {-90, 0, 0}};

/// Returns the inverse of a transform, or fails at the location if it is singular.
inline Affine inverse_of(const Affine& transform, const SourceLocation& location) {
  if (!(abs(transform.determinant()) > 0)) location.fail("the transform must not have a scale of zero");
  const glm::dmat3 linear = glm::inverse(transform.linear);
  return {linear, linear * -transform.translation};
}

/// Returns a camera with this position and orientation. Its target is as far ahead as the camera is from the origin,
/// which keeps the direction accurate when it is rounded to float.
inline Camera camera_at(DVec3 position, DVec3 forward, DVec3 up) {
  return {.position = position,
          .look_at = position + glm::normalize(forward) * max(glm::length(position), 1.0),
          .up = glm::normalize(up)};
}

/// Converts a far plane's distance or a light's range. Returns nothing for a distance that no scene reaches, such as
/// the largest float, which exporters write for "no limit".
inline std::optional<float> distance_limit(double distance) {
  if (distance > limits::lengths.highest) return std::nullopt;
  return static_cast<float>(distance);
}

/// Sets the UV transform of a texture from a format whose UV origin is at the bottom left, and whose meshes have had
/// their V flipped. In the format's own terms, the texture is looked up at scale * UV + offset.
inline void map_from_bottom_left(Texture& texture, Vec2 scale, Vec2 offset) {
  texture.scale = scale;
  texture.offset = {offset.x, 1 - scale.y - offset.y};
}

/// Returns the microfacet roughness whose highlight is as wide as that of a Blinn-Phong exponent (Walter et al., 2007).
inline float roughness_of_exponent(float exponent) { return sqrt(sqrt(2 / (exponent + 2))); }

/// Sets a microfacet BSDF's roughness and anisotropy from its roughnesses along U and along V, which are from 0 to 1.
template <std::derived_from<MicrofacetParams> Bsdf>
void set_roughnesses(Bsdf& bsdf, float along_u, float along_v) {
  const float smoother = min(along_u, along_v);
  const float rougher = max(along_u, along_v);
  bsdf.roughness = smoother;
  if (smoother == rougher) return;
  bsdf.anisotropy = sqrt((square(rougher) - square(smoother)) / (1 - square(smoother)));
  bsdf.anisotropy_rotation = along_v == rougher ? 90.0f : 0.0f;
}

/// The same for roughnesses that may have textures.
template <std::derived_from<MicrofacetParams> Bsdf>
void set_roughnesses(Bsdf& bsdf, const Textured<float>& along_u, const Textured<float>& along_v) {
  if (!along_u.texture && !along_v.texture) return set_roughnesses(bsdf, along_u.value, along_v.value);
  bsdf.roughness = along_u;
  if (along_u == along_v) return;
  using enum MathOperation;
  const Textured<Rgb> u(Rgb(along_u.value), along_u.texture);
  const Textured<Rgb> v(Rgb(along_v.value), along_v.texture);
  const auto alpha_of = [&](MathOperation choice) { return computed(power, computed(choice, u, v), Rgb(2)); };
  const Textured<Rgb> ratio = computed(divide, computed(subtract, alpha_of(maximum), alpha_of(minimum)),
                                       computed(subtract, Rgb(1), alpha_of(minimum)));
  bsdf.roughness = {1, computed(minimum, u, v).texture};
  bsdf.anisotropy = {1, computed(power, ratio, Rgb(0.5f)).texture};
  bsdf.anisotropy_rotation = {90, computed(greater_than, v, u).texture};
}

/// Returns a checkerboard whose squares may have textures. `layout` gives its coordinates.
inline Texture checker_of(Texture layout, const Textured<Rgb>& even, const Textured<Rgb>& odd) {
  const bool is_plain = !even.texture && !odd.texture;
  layout.checker = is_plain ? Checker{even.value, odd.value} : Checker{Rgb(0), Rgb(1)};
  return is_plain ? layout : Texture{.mix = TextureMix{even, odd, {1, layout}}};
}

/// Returns the product of two values that may have textures.
inline Textured<Rgb> product_of(const Textured<Rgb>& first, const Textured<Rgb>& second) {
  if (first.texture && second.texture) return computed(MathOperation::multiply, first, second);
  return {first.value * second.value, first.texture ? first.texture : second.texture};
}

}  // namespace twinray::io
