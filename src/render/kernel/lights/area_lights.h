#pragma once

#include "render/kernel/lights/emission.h"
#include "render/kernel/lights/light_query.h"
#include "render/kernel/shapes/analytic_shapes.h"

namespace twinray::kernel {

/// What the lights that are emitting surfaces have in common. It is the first member of each.
struct Emitter {
  enum Flag : uint32_t {
    varying = 1,  ///< Its radiance must be looked up in its material, as it has a texture, an opacity, a coat or a Mix.
    both_sides = 2,
    unseen = 4,  ///< No ray can hit it, so only next-event estimation finds it. It is `varying` too.
  };

  PlanarEmitter plane;  ///< Only for a flat shape.
  Rgb radiance;
  uint32_t object;
  uint32_t primitive;
  uint32_t flags;

  TWINRAY_HD bool is(Flag flag) const { return (flags & flag) != 0; }
  KernelFeatures features_in_use() const { return flags == 0 ? KernelFeatures::basic : KernelFeatures::general_lights; }

  /// Turns a sample of the shape, which is for a radiance of 1, into one of the light.
  template <KernelFeatures compiled>
  TWINRAY_HD LightSample with_radiance(const SceneView& scene, LightSample sample,
                                       const LightQuery<compiled>& query) const {
    const bool varies = has(compiled, KernelFeatures::general_lights) && is(varying) && sample.pdf > 0;
    sample.weight *=
        varies ? radiance_from(scene, {object, primitive, sample.coordinates}, sample.cosine, query.mix_random)
               : radiance;
    if (varies && is(unseen)) sample.pdf = infinity;
    return sample;
  }

  /// A shape that its transform has flattened gives no light.
  TWINRAY_HD void set_plane(const PlanarEmitter& moved, const ObjectSpace& space) {
    plane = is_collapsed(space) || !(moved.area > 0) ? PlanarEmitter{} : moved;
  }
};

/// One triangle of an emitting mesh, sampled uniformly by area.
struct TriangleLight {
  static constexpr std::string_view name = "triangle";
  static constexpr KernelFeatures features = KernelFeatures::basic;
  static constexpr bool is_infinite = false;

  Emitter emitter;
  Triangle triangle;  ///< In the world.

  KernelFeatures features_in_use() const { return emitter.features_in_use(); }

  /// `own` is the same triangle in the space of its object.
  TWINRAY_HD static PlanarEmitter plane_of(const Triangle& in_world, const Triangle& own, const Object& object) {
    const Vec3 area_normal = in_world.area_normal() * (object.is(Object::mirrored) ? -1.0f : 1.0f);
    PlanarEmitter plane{normalize(area_normal), length(area_normal) / 2};
    const Bounds box = in_world.bounds();
    plane.clearance = TriangleClearance(box, plane.normal, uncertainty_in_world(box)).height;
    if (object.is(Object::in_world_space)) return plane;

    const Vec3 normal = normalize(own.area_normal());
    const TriangleClearance local(own.bounds(), normal, uncertainty_in_object(own.bounds(), object.space));
    plane.clearance += local.height / length(object.space.normal_to_world(normal));
    return plane;
  }

  template <KernelFeatures compiled>
  TWINRAY_HD LightSample sample(const SceneView& scene, const LightQuery<compiled>& query) const {
    const Vec2 weights = sample_triangle(query.random);
    const Vec3 to_point = multiply_add(triangle.b - triangle.a, weights.x,
                                       multiply_add(triangle.c - triangle.a, weights.y, triangle.a - query.from));
    const bool both_sides = has(compiled, KernelFeatures::general_lights) && emitter.is(Emitter::both_sides);
    return emitter.with_radiance(
        scene, emitter.plane.sample(query.from, to_point, {1 - weights.x - weights.y, weights}, both_sides), query);
  }

  TWINRAY_HD void move(const SceneView& scene, uint32_t /*track*/, MotionTime time) {
    const Object object = object_at(scene, emitter.object, time);
    const ObjectSpace& space = object.space;
    const Triangle own =
        object.is(Object::deforming) ? deformed_triangle(scene, object, emitter.primitive, time) : triangle;
    triangle = {space.point_to_world(own.a), space.point_to_world(own.b), space.point_to_world(own.c)};
    emitter.set_plane(plane_of(triangle, own, object), space);
  }
};

/// An analytic shape that emits. The shape samples itself.
struct ShapeLight {
  static constexpr std::string_view name = "shape";
  static constexpr KernelFeatures features = KernelFeatures::basic;
  static constexpr bool is_infinite = false;

  Emitter emitter;
  uint32_t shape;  ///< An index into AnalyticShapes.

  KernelFeatures features_in_use() const {
    return shape == AnalyticShapes::index_of<Sphere>() ? emitter.features_in_use() : KernelFeatures::general_lights;
  }

  template <KernelFeatures compiled>
  TWINRAY_HD LightSample sample(const SceneView& scene, const LightQuery<compiled>& query) const {
    const Object& object = object_at(scene, emitter.object, query.time);
    if (has(compiled, KernelFeatures::motion) && is_collapsed(object.space)) return {};
    const auto sample_shape = [&](auto kind) {
      return kind.sample(emitter.plane, object.space, query.from, query.random, emitter.is(Emitter::both_sides));
    };
    return emitter.with_radiance(scene, with_shape<compiled>(sample_shape), query);
  }

  template <KernelFeatures compiled>
  TWINRAY_HD float pdf(const ObjectSpace& space, const Ray& ray, const EmitterHit& hit) const {
    return with_shape<compiled>([&](auto kind) { return kind.pdf(emitter.plane, space, ray, hit); });
  }

  TWINRAY_HD void move(const SceneView& scene, uint32_t /*track*/, MotionTime time) {
    const ObjectSpace space = object_at(scene, emitter.object, time).space;
    emitter.set_plane(AnalyticShapes::dispatch(shape, [&](auto kind) { return kind.plane(space); }), space);
  }

 private:
  template <KernelFeatures compiled, typename Visit>
  TWINRAY_HD auto with_shape(Visit visit) const {
    if constexpr (has(compiled, KernelFeatures::general_lights)) {
      return AnalyticShapes::dispatch<compiled>(shape, visit);
    } else {
      return visit(Sphere{});
    }
  }
};

}  // namespace twinray::kernel
