#include "render/flatten/lights/emitters.h"

#include <tbb/parallel_for.h>

#include <numeric>

#include "render/flatten/geometry/analytic_shapes.h"
#include "render/flatten/geometry/bvh_store.h"
#include "render/kernel/lights/light_sampler.h"

namespace twinray {
namespace {

using kernel::LightCluster;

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

}  // namespace

void add_emitter(const PlacedShape& shape, uint32_t object, const MotionTrack& track, const kernel::SceneView& scene,
                 LightList& list) {
  EmitterBuilder(shape, object, track, scene).add_to(list);
}

}  // namespace twinray
