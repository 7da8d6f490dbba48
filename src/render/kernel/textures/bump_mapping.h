#pragma once

#include "render/kernel/textures/look_up.h"

// Normal mapping and bump mapping. The normals that they return are unit vectors on the front side.

namespace twinray::kernel {

/// The shading normal after a normal map. Eight bits cannot represent 0.5, so a flat map is slightly tilted; a tilt
/// within that error is ignored.
TWINRAY_HD Vec3 mapped_normal(const SceneView& scene, const Surface& surface, NormalMap map) {
  if (map.texture == none) return surface.shading_normal;
  const Vec3 local = look_up(scene, map.texture, surface.point) * 2.0f - 1.0f;
  if (max(abs(local.x), abs(local.y)) < 1.01f / 255) return surface.shading_normal;
  const Tangents tangents = tangents_at(scene, surface, scene.textures[map.texture].uses_second_uvs);
  const Vec3 green = map.is_right_handed != 0 ? cross(surface.shading_normal, tangents.right) : tangents.up;
  const Matrix3 axes{tangents.right * map.strength.x, green * map.strength.y, surface.shading_normal};
  return normalize_or(axes.transposed_times({local.x, local.y, max(local.z, 0.01f)}), surface.shading_normal);
}

/// The normal after a bump map: the one that the surface would have if it were displaced along `normal` by the height,
/// in metres. `strength` blends from `normal` to that.
TWINRAY_HD_SHARED Vec3 bumped_normal(const SceneView& scene, Surface surface, Vec3 normal, TexturedValue<float> height,
                                     float strength) {
  const Texture& texture = scene.textures[height.texture];
  const Vec2 texels = texture.image.width != 0 ? Vec2(texture.image.width, texture.image.height) : Vec2(256);

  // Central differences across one texel, which unlike the filter's own slope do not jump between texels.
  const auto slope_along = [&](Vec2 axis, Vec3 derivative) {
    if (is_compiled(KernelFeatures::texture_graphs) && texture.program != 0) {
      const float steps = bump_steps_of_graph(scene, texture, *surface.object, derivative);
      const auto height_at = [&](float step) {
        return run_graph(scene, texture, surface.point, axis * step, derivative * step).x;
      };
      return (height_at(0.5f / steps) - height_at(-0.5f / steps)) * steps * height.value;
    }
    const Vec3 texel_rate(dot(texture.to_u, Vec3(axis, 0)) * texels.x, dot(texture.to_v, Vec3(axis, 0)) * texels.y, 0);
    const float steps = max(length(texel_rate), 1.0f);
    const auto height_at = [&](float step) {
      return look_up(scene, height.texture, surface.point, axis * (step / steps)).x;
    };
    return (height_at(0.5f) - height_at(-0.5f)) * steps * height.value;
  };
  const PositionDerivatives derivatives = derivatives_at(scene, surface, texture.uses_second_uvs);
  const Vec3 along_u = multiply_add(normal, slope_along({1, 0}, derivatives.dpdu), across(derivatives.dpdu, normal));
  const Vec3 along_v = multiply_add(normal, slope_along({0, 1}, derivatives.dpdv), across(derivatives.dpdv, normal));
  const Vec3 bumped = normalize_or(cross(along_u, along_v), normal);
  const Vec3 tilted = dot(bumped, normal) < 0 ? -bumped : bumped;
  return strength == 1 ? tilted : normalize_or(interpolate(normal, tilted, strength), normal);
}

/// The fraction of the light from a direction that is kept under a bump or normal map in Mitsuba's model. It is 0 if
/// the tilted normal and the smooth one disagree about which side the direction is on. With `is_shadowed`, it also
/// falls off at grazing angles (Estevez, Lecocq and Stein, "A Microfacet-Based Shadowing Function to Solve the Bump
/// Terminator Problem", Ray Tracing Gems, 2019).
TWINRAY_HD_SHARED float bump_shadowing(Vec3 smooth, Vec3 tilted, Vec3 direction, bool is_shadowed) {
  const float tilt_cosine = dot(smooth, tilted);
  const float cosine = dot(smooth, direction);
  if (!(cosine * tilt_cosine * dot(tilted, direction) > 0)) return 0;
  if (!is_shadowed) return 1;
  const auto tangent_squared = [](float of) { return max(1 / max(square(of), 0x1p-60f) - 1, 0.0f); };
  return 2 / (1 + sqrt(1 + min(tangent_squared(tilt_cosine) / 8, 1.0f) * tangent_squared(cosine)));
}

}  // namespace twinray::kernel
