#include "render/flatten/lights/light_list.h"

#include <numeric>

#include "base/image/color/blackbody.h"
#include "render/flatten/geometry/analytic_shapes.h"
#include "render/flatten/geometry/bvh_store.h"
#include "render/flatten/lights/lamps.h"
#include "render/kernel/lights/light_sampler.h"

namespace twinray {
namespace {

using kernel::LightCluster;

double brightness(Rgb color) { return (double{color.x} + color.y + color.z) / 3; }

/// Returns 1 - cos(angle), accurately even for small angles.
double versine_of(double degrees) { return 2 * square(portable::sin_cos_degrees(degrees / 2).sine); }

float inverse_of_range(std::optional<float> range) { return range ? 1 / *range : 0; }

/// Returns the light tree's bounds for a light that emits in all directions.
LightCluster omnidirectional_cluster(Vec3 center, float radius) {
  return {.center = center, .radius = radius, .axis = {0, 1, 0}, .intensity = 0.25f, .spread_cosine = -1};
}

/// Returns the light tree's bounds for a flat light.
LightCluster planar_cluster(Vec3 center, float radius, Vec3 normal, bool both_sides) {
  if (both_sides) return omnidirectional_cluster(center, radius);
  return {.center = center, .radius = radius, .axis = normal, .intensity = 1, .spread_cosine = 1};
}

/// Makes the lights of one emitting shape.
class EmitterBuilder {
 public:
  EmitterBuilder(const PlacedShape& shape, uint32_t object, const MotionTrack& track, const kernel::SceneView& scene)
      : shape_(shape),
        track_(track),
        scene_(scene),
        object_index_(object),
        object_(scene.objects[object]),
        material_(scene.materials[object_.material]),
        both_sides_(material_.is(kernel::Material::emitting_both_sides)),
        varies_(material_.emission.texture != kernel::none || material_.is(kernel::Material::cut_out) ||
                material_.is(kernel::Material::coated) || material_.holds<kernel::Mix>()) {}

  void add_to(LightList& list) const {
    if (shape_.mesh != nullptr) return add_mesh(list);
    const AnalyticShape& analytic = *shape_.analytic;
    const glm::dmat3& axes = shape_.world_from_shape.linear;
    const Vec3 center = shape_.world_from_shape.translation;
    const DVec3 radii = DVec3(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])) * analytic.half_size();
    const float radius = min(length(shape_.bounds().size()) / 2,
                             static_cast<float>(analytic.bounding_radius) * max_radius_bound(axes, radii));
    const uint32_t shape = object_.shape();
    const kernel::PlanarEmitter plane =
        kernel::AnalyticShapes::dispatch(shape, [&](auto kind) { return kind.plane(object_.space); });
    const kernel::Light light = kernel::Light::of(kernel::ShapeLight{emitter(plane, 0), shape});
    if (kernel::AnalyticShapes::dispatch(shape, [](auto kind) { return kind.is_flat; })) {
      list.add(light, sides() * (plane.area * mean_brightness(0, 1024)),
               planar_cluster(center, radius, plane.normal, both_sides_));
    } else {
      const double rough_area = analytic.area * (radii.x * radii.y + radii.y * radii.z + radii.z * radii.x) / 3;
      list.add(light, rough_area * mean_brightness(0, 1024), omnidirectional_cluster(center, radius));
    }
    if (track_.moves()) list.set_in_motion(track_, shape_.own_bounds());
  }

 private:
  /// Returns an upper bound on the longest radius under a transform that may shear. It is exact if the axes are at
  /// right angles.
  static float max_radius_bound(const glm::dmat3& axes, DVec3 radii) {
    const double skew =
        abs(glm::dot(axes[0], axes[1])) + abs(glm::dot(axes[1], axes[2])) + abs(glm::dot(axes[2], axes[0]));
    return static_cast<float>(sqrt(square(max(radii.x, max(radii.y, radii.z))) + skew));
  }

  double sides() const { return both_sides_ ? 2 : 1; }

  kernel::Emitter emitter(const kernel::PlanarEmitter& plane, uint32_t primitive) const {
    using kernel::Emitter;
    return {.plane = plane,
            .radiance = material_.emission.value,
            .object = object_index_,
            .primitive = primitive,
            .flags = (varies_ ? Emitter::varying : 0U) | (both_sides_ ? Emitter::both_sides : 0U) |
                     (material_.is(kernel::Material::light_only) ? Emitter::unseen : 0U)};
  }

  void add_mesh(LightList& list) const {
    const BvhPart part{*shape_.mesh, shape_.world_from_shape};
    const uint32_t count = part.mesh->triangle_count();
    std::vector<double> levels(count);
    tbb::parallel_for(0U, count,
                      [&](uint32_t index) { levels[index] = mean_brightness(index, clamp(65536 / count, 4U, 1024U)); });
    // Every triangle gets a minimum weight, since a texture that was dark at all sample points may be bright between
    // them.
    const double min_level = std::accumulate(levels.begin(), levels.end(), 0.0) / count / 16;

    for (uint32_t index = 0; index < count; ++index) {
      kernel::TriangleLight light{emitter({}, index)};
      kernel::PlanarEmitter& plane = light.emitter.plane;
      LightCluster cluster{};
      if (const auto triangle = part.triangle(index)) {
        const Triangle local = part.mesh->triangle(index);
        light.triangle = track_.moves() ? local : *triangle;
        plane = kernel::TriangleLight::plane_of(*triangle, local, object_);
        const Vec3 center = triangle->bounds().center();
        const Vec3 distances(length(triangle->a - center), length(triangle->b - center), length(triangle->c - center));
        cluster = planar_cluster(center, max_component(distances), plane.normal, both_sides_);
      }
      list.add(kernel::Light::of(light), sides() * (plane.area * max(levels[index], min_level)), cluster);
      const Bounds swept = part.mesh->swept_bounds(index);
      if (track_.moves()) list.set_in_motion(track_, swept.is_empty() ? light.triangle.bounds() : swept);
    }
  }

  /// Estimates the mean emission of a primitive, from this many samples if it varies.
  double mean_brightness(uint32_t primitive, uint32_t samples) const {
    if (!varies_) return brightness(material_.emission.value);
    double total = 0;
    for (uint32_t index = 0; index < samples; ++index) {
      const kernel::Draw draw = kernel::Sampler(0, primitive, index).draw(0);
      total += brightness(radiance_from(scene_, {object_index_, primitive, coordinates_at(draw.point)},
                                        both_sides_ && index % 2 == 1 ? -1 : 1, draw.unit_choice()));
    }
    return min(total / samples, 1e38);
  }

  Vec3 coordinates_at(Vec2 random) const {
    if (shape_.mesh == nullptr)
      return kernel::AnalyticShapes::dispatch(object_.shape(), [&](auto kind) { return kind.uniform_point(random); });
    const Vec2 weights = kernel::sample_triangle(random);
    return {1 - weights.x - weights.y, weights};
  }

  const PlacedShape& shape_;
  MotionTrack track_;
  const kernel::SceneView& scene_;
  uint32_t object_index_;
  const kernel::Object& object_;
  const kernel::Material& material_;
  bool both_sides_;
  bool varies_;
};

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
                  {point.radius, point.ies, point.ies_units, down}, transform, power,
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
                  {spot.radius, spot.ies, spot.ies_units, spot.direction, spot.image,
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
    if constexpr (requires { kind.camera_visible; })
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

void LightList::add(const PlacedShape& shape, uint32_t object, const MotionTrack& track,
                    const kernel::SceneView& scene) {
  EmitterBuilder(shape, object, track, scene).add_to(*this);
}

void LightList::set_in_motion(const MotionTrack& track, const Bounds& local_bounds) {
  lights.back().track = track.track;
  const Bounds swept = track.sweep(local_bounds);
  clusters.back() = omnidirectional_cluster(swept.center(), length(swept.size()) / 2);
  clusters.back().size = 1;
}

}  // namespace twinray
