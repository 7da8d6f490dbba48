#include "render/flatten/lights.h"

#include <fmt/format.h>

#include <numeric>

#include "base/error.h"
#include "render/flatten/materials.h"
#include "render/flatten/tree_store.h"

namespace twinray {
namespace {

using Kind = kernel::Light::Kind;

/// Below this many degrees, floats cannot tell which directions lie in a sun's disc, and it becomes a point.
constexpr float smallest_sun = 0.01f;

double brightness(Rgb color) { return (double{color.r} + color.g + color.b) / 3; }

/// Lights, and how much each deserves to be chosen.
struct LightList {
  std::vector<kernel::Light> lights;
  std::vector<double> weights;

  uint32_t size() const { return static_cast<uint32_t>(lights.size()); }

  kernel::Light& add(Kind kind, double weight) {
    weights.push_back(weight);
    return lights.emplace_back(kernel::Light{.kind = kind});
  }
};

void add_light(LightList& list, const SunLight& sun, const Affine& transform) {
  const Vec3 to_sun = -glm::normalize(transform.linear * DVec3(sun.direction));
  if (is_zero(sun.irradiance) || !is_finite(to_sun)) return;
  const double versine = sun.angle < smallest_sun ? 0 : 2 * square(portable::sin_cos_degrees(sun.angle / 4.0).sine);
  const auto mean_cosine = static_cast<float>(1 - versine / 2);
  list.add(Kind::sun, brightness(sun.irradiance)).sun = {
      to_sun, {static_cast<float>(versine)}, sun.irradiance / mean_cosine};
}

void add_light(LightList& list, const PointLight& point, const Affine& transform) {
  if (is_zero(point.intensity)) return;
  list.add(Kind::point, 4 * brightness(point.intensity)).point = {transform.translation, point.intensity};
}

template <typename Wanted>
void add_all(LightList& list, std::span<const PlacedLight> lights) {
  for (const PlacedLight& placed : lights) {
    if (const auto* light = std::get_if<Wanted>(&placed.light)) add_light(list, *light, placed.world_from_light);
  }
}

// The weights of lights near the scene are their powers over pi.

void add_sphere(LightList& list, const PlacedShape& shape, uint32_t object, Rgb radiance) {
  const glm::dmat3& axes = shape.world_from_shape.linear;
  const DVec3 radii(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  const double rough_area = 4 * std::numbers::pi * (radii.x * radii.y + radii.y * radii.z + radii.z * radii.x) / 3;
  list.add(Kind::sphere, rough_area * brightness(radiance)).sphere = {radiance, object};
}

/// How far above an emitting triangle a shadow ray must end. `own` is the triangle in its mesh's space.
float clearance_of(const kernel::TriangleLight& light, const Triangle& own, const kernel::Object& object) {
  const Bounds world_box = light.triangle.bounds();
  const float in_world =
      kernel::TriangleClearance(world_box, light.normal, kernel::uncertainty_in_world(world_box)).height;
  if (object.is(kernel::Object::in_world_space)) return in_world;
  const Vec3 normal = normalize(own.area_normal());
  const kernel::TriangleClearance local(own.bounds(), normal,
                                        kernel::uncertainty_in_object(own.bounds(), object.space));
  return in_world + local.height / length(object.space.normal_to_world(normal));
}

void add_mesh(LightList& list, const PlacedShape& shape, const kernel::Object& object, Rgb radiance) {
  const TreePart part{*shape.mesh, shape.world_from_shape};
  for (uint32_t index = 0; index < part.mesh->triangle_count(); ++index) {
    kernel::TriangleLight light{};
    if (const auto triangle = part.triangle(index)) {
      light.triangle = *triangle;
      if (object.is(kernel::Object::mirrored)) std::swap(light.triangle.b, light.triangle.c);
      light.radiance = radiance;
      light.area = length(light.triangle.area_normal()) / 2;
      light.normal = normalize(light.triangle.area_normal());
      light.clearance = clearance_of(light, part.mesh->triangle(index), object);
    }
    list.add(Kind::triangle, light.area * brightness(radiance)).triangle = light;
  }
}

/// Scales the weights so that they add up to 1.
void normalize_weights(std::span<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight = total > 0 ? weight / total : 1.0 / static_cast<double>(weights.size());
}

/// Divides the 2^32 choices among the lights, with at least one for each, and records each light's exact chance.
std::vector<uint32_t> share_choices(LightList& list, uint32_t sun_count) {
  constexpr uint64_t choices = uint64_t{1} << 32;
  normalize_weights(std::span(list.weights).first(sun_count));
  normalize_weights(std::span(list.weights).subspan(sun_count));
  normalize_weights(list.weights);

  std::vector<uint32_t> starts(list.size());
  const auto by_weight = static_cast<double>(choices - list.size());
  double weight_before = 0;
  for (uint32_t index = 0; index < list.size(); ++index) {
    starts[index] = index + static_cast<uint32_t>(min(weight_before, 1.0) * by_weight);
    weight_before += list.weights[index];
  }
  for (uint32_t index = 0; index < list.size(); ++index) {
    const uint64_t end = index + 1 < list.size() ? starts[index + 1] : choices;
    list.lights[index].probability = static_cast<float>(end - starts[index]) * 0x1p-32f;
  }
  return starts;
}

}  // namespace

void flatten_lights(const Placements& placements, std::span<const uint32_t> object_indices, FlatScene& flat) {
  const auto emission_of = [&](const PlacedShape& shape) {
    const Rgb emission = flat.arrays.materials[material_index(shape.material)].emission;
    return is_zero(emission) || shape.is_drawn() ? emission : Rgb(0);
  };
  uint64_t count = placements.lights.size();
  for (const PlacedShape& shape : placements.shapes) {
    if (!is_zero(emission_of(shape))) count += shape.mesh != nullptr ? (*shape.mesh)->triangle_count() : 1;
  }
  if (count > limits::lights) {
    throw InputError(
        fmt::format("the scene has {} lights and emitting triangles, over the limit of {}", count, limits::lights));
  }

  LightList list;
  list.lights.reserve(count);
  add_all<SunLight>(list, placements.lights);
  flat.constants.sun_count = list.size();
  add_all<PointLight>(list, placements.lights);

  std::vector<uint32_t> first_lights;
  for (size_t index = 0; index < placements.shapes.size(); ++index) {
    const PlacedShape& shape = placements.shapes[index];
    const Rgb radiance = emission_of(shape);
    if (is_zero(radiance)) continue;
    const uint32_t object = object_indices[index];
    first_lights.resize(flat.arrays.objects.size());
    first_lights[object] = list.size();
    if (shape.mesh != nullptr) {
      add_mesh(list, shape, flat.arrays.objects[object], radiance);
    } else {
      add_sphere(list, shape, object, radiance);
    }
  }

  flat.arrays.light_starts.assign(share_choices(list, flat.constants.sun_count));
  flat.arrays.lights.assign(list.lights);
  flat.arrays.first_lights.assign(first_lights);
}

}  // namespace twinray
