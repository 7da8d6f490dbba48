#include "render/flatten/lights/light_list.h"

#include "base/image/color/blackbody.h"
#include "render/flatten/lights/lamps.h"

namespace twinray {
namespace {

using kernel::LightCluster;

/// Returns 1 - cos(angle), accurately even for small angles.
double versine_of(double degrees) { return 2 * square(portable::sin_cos_degrees(degrees / 2).sine); }

float inverse_of_range(std::optional<float> range) { return range ? 1 / *range : 0; }

// Each kind of light in the scene has a convert(), which adds its kernel record, its power and its bounds for the light
// tree.

void convert(const SunLight& sun, const Affine& transform, LightList& list) {
  const Vec3 to_sun = -glm::normalize(transform.linear * DVec3(sun.direction));
  if (is_zero(sun.irradiance) || !is_finite(to_sun)) return;
  const double versine = sun.angle < SunLight::min_angle ? 0 : versine_of(sun.angle / 2.0);
  const auto mean_cosine = static_cast<float>(1 - versine / 2);
  list.add(kernel::Light::of(kernel::SunLight{to_sun, {static_cast<float>(versine)}, sun.irradiance / mean_cosine}),
           min(brightness(sun.irradiance), 1e38));
}

void convert(const PointLight& point, const Affine& transform, LightList& list) {
  if (is_zero(point.intensity)) return;
  const Vec3 position = transform.translation;
  const kernel::PointLight light{position, point.intensity, inverse_of_range(point.range)};
  const double power = 4 * brightness(point.intensity);
  if (point.radius == 0 && !point.ies)
    return list.add(kernel::Light::of(light), power, omnidirectional_cluster(position, 0));

  const Vec3 down(0, -1, 0);
  constexpr float beyond_all = 3;  // A versine.
  add_sphere_lamp({light, normalize_or(transform.linear * DVec3(down), down), beyond_all, beyond_all},
                  {point.radius, point.soft_falloff, point.ies, point.ies_units, down}, transform, power,
                  omnidirectional_cluster(position, 0), list);
}

void convert(const SpotLight& spot, const Affine& transform, LightList& list) {
  const Vec3 axis = glm::normalize(transform.linear * DVec3(spot.direction));
  const auto edge = portable::sin_cos_degrees(spot.angle / 2.0);
  const bool is_projector = spot.image && spot.projector;
  // A projector's cone lies around its frame.
  const double diagonal =
      is_projector ? 1.01 * sqrt(1 + square(1.0 * spot.image->texels().height / spot.image->texels().width)) : 1;
  const double outer =
      is_projector ? portable::atan2(edge.sine * diagonal, edge.cosine) * 180 / std::numbers::pi : spot.angle / 2.0;
  const double versine = versine_of(outer);
  if (is_zero(spot.intensity) || !is_finite(axis) || !(versine > 1e-20)) return;

  const auto [sine, cosine] = portable::sin_cos_degrees(outer);
  const LightCluster cluster{.center = transform.translation,
                             .axis = axis,
                             .intensity = static_cast<float>(0.5 / versine),
                             .spread_cosine = static_cast<float>(cosine),
                             .spread_sine = static_cast<float>(sine),
                             .reach_cosine = 0.9999f};
  using Flat = kernel::SpotLight::Falloff;
  const bool is_linear = spot.falloff == Falloff::linear;
  const auto measure = [&](double degrees) {
    return static_cast<float>(is_linear ? degrees * std::numbers::pi / 180 : versine_of(degrees));
  };
  const kernel::SpotLight light{
      {cluster.center, spot.intensity, inverse_of_range(spot.range)},
      axis,
      measure(is_projector ? outer : outer * (1 - spot.blend)),
      measure(outer),
      is_linear ? Flat::linear : (spot.falloff == Falloff::smooth ? Flat::smooth : Flat::squared)};
  const double power = 2 * versine * brightness(spot.intensity);
  if (spot.radius == 0 && !spot.ies && !spot.image) return list.add(kernel::Light::of(light), power, cluster);
  add_sphere_lamp(light,
                  {spot.radius, spot.soft_falloff, spot.ies, spot.ies_units, spot.direction, spot.image,
                   static_cast<float>(2 * edge.sine / edge.cosine), is_projector},
                  transform, power, cluster, list);
}

void convert(const AreaLight& area, const Affine& transform, LightList& list) { add_area_lamp(area, transform, list); }

Rgb& color_of(SunLight& sun) { return sun.irradiance; }
Rgb& color_of(AreaLight& area) { return area.radiance.value(); }
Rgb& color_of(auto& point) { return point.intensity; }

}  // namespace

void LightList::add(const kernel::Light& light, double power, LightCluster cluster) {
  cluster.size = 1;
  lights.push_back(light);
  powers.push_back(power);
  clusters.push_back(cluster);
}

void LightList::add(const PlacedLight& placed, uint32_t group, const MotionTrack& track) {
  const auto add_kind = [&]<typename Kind>(Kind kind) {
    if constexpr (std::is_same_v<Kind, AreaLight>) kind = with_radiance(kind, placed.world_from_light);
    if (kind.temperature) color_of(kind) *= blackbody_color(*kind.temperature);
    convert(kind, track.moves() ? Affine() : placed.world_from_light, *this);
    if (size() == options.size()) return;

    kernel::LightOptions& own = options.emplace_back(kernel::LightOptions{
        .group = static_cast<uint8_t>(group), .casts_no_shadows = !(kind.casts_shadows && placed.roles.casts_shadows)});
    own.is_camera_visible = kind.camera_visible && placed.roles.is_camera_visible;
    if (!track.moves()) return;

    // An area light's size is in its own space, and a sphere's radius in the world's.
    const float radius = clusters.back().radius;
    const Vec3 corner(std::is_same_v<Kind, AreaLight> ? radius : 0);
    set_in_motion(track, {0.0f - corner, corner});
    if (!std::is_same_v<Kind, AreaLight>) clusters.back().radius += radius;
  };
  std::visit(add_kind, placed.light);
}

void LightList::set_in_motion(const MotionTrack& track, const Bounds& local_bounds) {
  lights.back().track = track.track;
  const Bounds swept = track.sweep(local_bounds);
  clusters.back() = omnidirectional_cluster(swept.center(), length(swept.size()) / 2);
  clusters.back().size = 1;
}

}  // namespace twinray
