#include "render/flatten/lights/light_list.h"

#include <numeric>

#include "render/flatten/geometry/bvh_store.h"
#include "render/kernel/lights/light_sampler.h"

namespace twinray {
namespace {

using Kind = kernel::Light::Kind;
using kernel::LightCluster;

/// Below this many degrees, floats cannot tell which directions lie in a sun's disc, and it becomes a point.
constexpr float smallest_sun = 0.01f;

double brightness(Rgb color) { return (double{color.r} + color.g + color.b) / 3; }

double versine_of(double degrees) { return 2 * square(portable::sin_cos_degrees(degrees / 2).sine); }

float inverse_of_range(std::optional<float> range) { return range ? 1 / *range : 0; }

LightCluster shining_all_round(Vec3 center, float radius) {
  return {.center = center, .radius = radius, .axis = {0, 1, 0}, .intensity = 0.25f, .spread_cosine = -1};
}

LightCluster shining_from_panel(Vec3 center, float radius, Vec3 normal, bool both_sides) {
  if (both_sides) return shining_all_round(center, radius);
  return {.center = center, .radius = radius, .axis = normal, .intensity = 1, .spread_cosine = 1};
}

/// Makes the lights of one emitting shape.
class EmitterBuilder {
 public:
  EmitterBuilder(const PlacedShape& shape, uint32_t object, const MotionTrack& course, const kernel::SceneView& scene)
      : shape_(shape),
        course_(course),
        scene_(scene),
        object_index_(object),
        object_(scene.objects[object]),
        material_(scene.materials[object_.material]),
        both_sides_(material_.is(kernel::Material::emitting_both_sides)),
        varies_(material_.emission.texture != kernel::none || material_.is(kernel::Material::cut_out) ||
                material_.is(kernel::Material::coated) || material_.kind == kernel::Material::Kind::mix) {}

  void add_to(LightList& list) const {
    if (shape_.mesh != nullptr) return add_mesh(list);
    const glm::dmat3& axes = shape_.world_from_shape.linear;
    const Vec3 center = shape_.world_from_shape.translation;
    const DVec3 radii(glm::length(axes[0]), shape_.is_disk ? 0 : glm::length(axes[1]), glm::length(axes[2]));
    const float radius = min(length(shape_.bounds().size()) / 2, sheared_reach(axes, radii));
    if (shape_.is_disk) {
      const kernel::Panel panel = kernel::panel_of_disk(object_.space);
      add(list, Kind::disk, {.panel = panel}, panel.area * mean_brightness(0, 1024),
          shining_from_panel(center, radius, panel.normal, both_sides_));
    } else {
      const double rough_area = 4 * std::numbers::pi * (radii.x * radii.y + radii.y * radii.z + radii.z * radii.x) / 3;
      add(list, Kind::sphere, {}, rough_area * mean_brightness(0, 1024), shining_all_round(center, radius));
    }
    if (course_.moves()) list.set_in_motion(course_, shape_.own_bounds());
  }

 private:
  /// No less than the longest radius, and just that if the axes are at right angles.
  static float sheared_reach(const glm::dmat3& axes, DVec3 radii) {
    const double skew =
        abs(glm::dot(axes[0], axes[1])) + abs(glm::dot(axes[1], axes[2])) + abs(glm::dot(axes[2], axes[0]));
    return static_cast<float>(sqrt(square(max(radii.x, max(radii.y, radii.z))) + skew));
  }

  void add(LightList& list, Kind kind, kernel::Emitter emitter, double power, const LightCluster& cluster) const {
    emitter.radiance = material_.emission.value;
    emitter.object = object_index_;
    kernel::Light& light = list.add(kind, both_sides_ && kind != Kind::sphere ? 2 * power : power, cluster);
    light.emitter = emitter;
    light.flags = (varies_ ? kernel::Light::varying : 0U) | (both_sides_ ? kernel::Light::both_sides : 0U) |
                  (material_.is(kernel::Material::light_only) ? kernel::Light::unseen : 0U);
  }

  void add_mesh(LightList& list) const {
    const BvhPart part{*shape_.mesh, shape_.world_from_shape};
    const uint32_t count = part.mesh->triangle_count();
    std::vector<double> levels(count);
    tbb::parallel_for(0U, count,
                      [&](uint32_t index) { levels[index] = mean_brightness(index, clamp(65536 / count, 4U, 1024U)); });
    // Where a texture looked dark, it may yet be bright between the points that were tried.
    const double least = std::accumulate(levels.begin(), levels.end(), 0.0) / count / 16;

    for (uint32_t index = 0; index < count; ++index) {
      kernel::Emitter emitter{.primitive = index};
      LightCluster cluster{};
      if (const auto triangle = part.triangle(index)) {
        const Triangle own = part.mesh->triangle(index);
        emitter.triangle = course_.moves() ? own : *triangle;
        emitter.panel = kernel::panel_of_triangle(*triangle, own, object_);
        const Vec3 center = triangle->bounds().center();
        const Vec3 reaches(length(triangle->a - center), length(triangle->b - center), length(triangle->c - center));
        cluster = shining_from_panel(center, max_component(reaches), emitter.panel.normal, both_sides_);
      }
      add(list, Kind::triangle, emitter, emitter.panel.area * max(levels[index], least), cluster);
      if (course_.moves()) list.set_in_motion(course_, emitter.triangle.bounds());
    }
  }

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
    if (shape_.is_disk) return {kernel::sample_disk(random).x, 0, kernel::sample_disk(random).y};
    if (shape_.mesh == nullptr) return kernel::Cone{2}.sample(random);
    const Vec2 weights = kernel::sample_triangle(random);
    return {1 - weights.x - weights.y, weights};
  }

  const PlacedShape& shape_;
  MotionTrack course_;
  const kernel::SceneView& scene_;
  uint32_t object_index_;
  const kernel::Object& object_;
  const kernel::Material& material_;
  bool both_sides_;
  bool varies_;
};

}  // namespace

kernel::Light& LightList::add(Kind kind, double power, LightCluster cluster) {
  cluster.size = 1;
  powers.push_back(power);
  clusters.push_back(cluster);
  return lights.emplace_back(kernel::Light{.kind = kind});
}

void LightList::add(const SunLight& sun, const Affine& transform) {
  const Vec3 to_sun = -glm::normalize(transform.linear * DVec3(sun.direction));
  if (is_zero(sun.irradiance) || !is_finite(to_sun)) return;
  const double versine = sun.angle < smallest_sun ? 0 : versine_of(sun.angle / 2.0);
  const auto mean_cosine = static_cast<float>(1 - versine / 2);
  add(Kind::sun, min(brightness(sun.irradiance), 1e38)).sun = {
      to_sun, {static_cast<float>(versine)}, sun.irradiance / mean_cosine};
}

void LightList::add(const PointLight& point, const Affine& transform) {
  if (is_zero(point.intensity)) return;
  const Vec3 position = transform.translation;
  add(Kind::point, 4 * brightness(point.intensity), shining_all_round(position, 0)).point = {
      position, point.intensity, inverse_of_range(point.range)};
}

void LightList::add(const SpotLight& spot, const Affine& transform) {
  const Vec3 axis = glm::normalize(transform.linear * DVec3(spot.direction));
  const double outer = spot.angle / 2.0;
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
  add(Kind::spot, 2 * versine * brightness(spot.intensity), cluster).spot = {
      {cluster.center, spot.intensity, inverse_of_range(spot.range)},
      axis,
      measure(outer * (1 - spot.blend)),
      measure(outer),
      is_linear ? Flat::linear : (spot.falloff == Falloff::smooth ? Flat::smooth : Flat::squared)};
}

void LightList::add(const PlacedShape& shape, uint32_t object, const MotionTrack& course, const kernel::SceneView& scene) {
  EmitterBuilder(shape, object, course, scene).add_to(*this);
}

void LightList::set_in_motion(const MotionTrack& course, const Bounds& own) {
  lights.back().flags |= kernel::Light::moving;
  lights.back().track = course.track;
  const Bounds swept = course.sweep(own);
  clusters.back() = shining_all_round(swept.center(), length(swept.size()) / 2);
  clusters.back().size = 1;
}

}  // namespace twinray
