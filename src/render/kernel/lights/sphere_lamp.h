#pragma once

#include "render/kernel/lights/lamp.h"
#include "render/kernel/lights/spot_light.h"
#include "render/kernel/sampling/frame.h"

namespace twinray::kernel {

/// A point or a spot light that has a radius, an IES profile or an image. Every point of the sphere has the same
/// radiance in a direction, so from afar it has the intensity of the light without a radius.
struct SphereLamp {
  static constexpr std::string_view name = "sphere";
  static constexpr KernelFeatures features = KernelFeatures::lamps;
  static constexpr bool is_infinite = false;

  SpotLight spot;  ///< A point light's cone holds all directions.
  float radius;
  Vec3 zero_plane;  ///< The direction of the profile's horizontal angle 0. It is at right angles to the axis.
  /// The profile in SceneView::light_profiles: a row for each angle from the axis, and a column for each around it.
  uint32_t first_value;
  uint32_t rows : 15, columns : 15;  ///< They are 0 without a profile.
  uint32_t is_projector : 1;  ///< The image is the irradiance on its plane, and not the intensity, and fills its frame.
  /// In place of the sphere, a ray finds the disc through its centre that faces the ray's origin.
  uint32_t is_disc : 1;

  /// If above 0, the values are an RGB image in place of a profile. It stands across the axis at a distance of 1, with
  /// `zero_plane` to its right, and this is its width there.
  float image_width;

  KernelFeatures features_in_use() const { return image_width > 0 ? features | KernelFeatures::projectors : features; }

  template <KernelFeatures compiled>
  TWINRAY_HD LightSample sample(const SceneView& scene, const LightQuery<compiled>& query) const {
    const Vec3 to_center = spot.point.position - query.from;
    const float distance = length(to_center);
    if (!(distance > 0)) return {};
    const Cone cone = cone_from(distance);
    const Vec3 direction = Frame(to_center * (1 / distance)).to_world(cone.sample(query.random));

    // The radiance is the intensity over pi r^2. Outside the sphere, the radius cancels against the solid angle.
    const float falloff =
        is_outside(distance) ? 2 / (square(slant(distance)) * (2 - cone.versine)) : 4 / square(radius);
    const Rgb weight = intensity_against(scene, direction, distance) * falloff;
    if (is_zero(weight)) return {};
    return {direction,
            weight,
            1 / cone.solid_angle(),
            {query.from, direction * reach(to_center, direction), just_before_lamp}};
  }

  TWINRAY_HD LampHit intersect(const SceneView& scene, const Ray& ray) const {
    const Vec3 to_center = spot.point.position - ray.origin;
    if (!(length_squared(cross(to_center, ray.direction)) < square(radius))) return {};
    const float distance = length(to_center);
    // The disc lies within the sphere, and a ray finds it if the tangent of its angle is below radius / distance.
    if (is_disc != 0 && !(length(cross(to_center, ray.direction)) * distance < radius * dot(to_center, ray.direction)))
      return {};
    return {reach(to_center, ray.direction), intensity_against(scene, ray.direction, distance) / (pi * square(radius)),
            1 / cone_from(distance).solid_angle()};
  }

  TWINRAY_HD void move(const SceneView& scene, uint32_t track, MotionTime time) {
    spot.move(scene, track, time);
    zero_plane = normalize_or(across(space_at(scene, track, time).linear * zero_plane, spot.axis), zero_plane);
  }

 private:
  TWINRAY_HD bool is_outside(float distance) const { return is_disc != 0 || distance > radius; }

  /// The radius over the sine of the half angle that the lamp fills, as seen from this distance to its centre.
  TWINRAY_HD float slant(float distance) const {
    return is_disc != 0 ? sqrt(square(distance) + square(radius)) : distance;
  }

  TWINRAY_HD Cone cone_from(float distance) const {
    const float sine_squared = square(radius / slant(distance));
    return {is_outside(distance) ? sine_squared / (1 + safe_sqrt(1 - sine_squared)) : 2};
  }

  /// The distance at which a ray meets the disc or enters the sphere, or leaves that if it starts inside.
  TWINRAY_HD float reach(Vec3 to_center, Vec3 direction) const {
    if (is_disc != 0) {
      const float along = dot(to_center, direction);
      return along > 0 ? min(length_squared(to_center) / along, slant(length(to_center))) : radius;
    }
    const float half_chord = safe_sqrt(square(radius) - length_squared(cross(to_center, direction)));
    return dot(to_center, direction) + (length(to_center) > radius ? -half_chord : half_chord);
  }

  TWINRAY_HD Rgb intensity_against(const SceneView& scene, Vec3 direction, float distance) const {
    const float window = max(1 - square(square(distance * spot.point.inverse_range)), 0.0f);
    if (is_compiled(KernelFeatures::projectors) && image_width > 0)
      return spot.point.intensity * image_at(scene, -direction) * (window * spot.fraction_against(direction));
    return spot.point.intensity * (window * spot.fraction_against(direction) * profile_at(scene, -direction));
  }

  TWINRAY_HD Rgb image_at(const SceneView& scene, Vec3 outwards) const {
    const float cosine = dot(outwards, spot.axis);
    if (!(cosine > 0.001f)) return Rgb(0);
    const Vec2 size(static_cast<float>(columns), static_cast<float>(rows));
    const Vec2 slopes = Vec2(dot(outwards, zero_plane), dot(outwards, cross(spot.axis, zero_plane))) / cosine;
    const Vec2 texels = slopes * (is_projector != 0 ? Vec2(size.x) : size) / image_width;
    if (!(2 * abs(texels.x) <= size.x && 2 * abs(texels.y) <= size.y)) return Rgb(0);

    const float x = clamp(texels.x + (size.x - 1) / 2, 0.0f, size.x - 1);
    const float y = clamp(texels.y + (size.y - 1) / 2, 0.0f, size.y - 1);
    const auto texel = [&](uint32_t right, uint32_t down) {
      const uint32_t row = min(static_cast<uint32_t>(y) + down, rows - 1U);
      const uint32_t first = first_value + 3 * (row * columns + min(static_cast<uint32_t>(x) + right, columns - 1U));
      return Rgb(scene.light_profiles[first], scene.light_profiles[first + 1], scene.light_profiles[first + 2]);
    };
    const Rgb value = interpolate(interpolate(texel(0, 0), texel(1, 0), x - floor(x)),
                                  interpolate(texel(0, 1), texel(1, 1), x - floor(x)), y - floor(y));
    return is_projector != 0 ? value / (square(cosine) * cosine) : value;
  }

  /// Interpolates the profile between the centres of its cells.
  TWINRAY_HD float profile_at(const SceneView& scene, Vec3 outwards) const {
    if (rows == 0) return 1;
    const float polar = portable::atan2(length(cross(outwards, spot.axis)), dot(outwards, spot.axis)) * inv_pi;
    const float turns =
        portable::atan2(dot(outwards, cross(zero_plane, spot.axis)), dot(outwards, zero_plane)) * inv_pi / 2;
    const float y = clamp(fma(polar, static_cast<float>(rows), -0.5f), 0.0f, static_cast<float>(rows - 1));
    const float x = clamp(fma(turns + 1, static_cast<float>(columns), -0.5f), 0.0f, 2.0f * static_cast<float>(columns));
    const auto along_row = [&](uint32_t row) {
      const auto at = [&](uint32_t column) {
        return scene.light_profiles[first_value + row * columns + column % columns];
      };
      return interpolate(at(static_cast<uint32_t>(x)), at(static_cast<uint32_t>(x) + 1), x - floor(x));
    };
    const auto row = static_cast<uint32_t>(y);
    return interpolate(along_row(row), along_row(min(row + 1, rows - 1U)), y - floor(y));
  }
};

}  // namespace twinray::kernel
