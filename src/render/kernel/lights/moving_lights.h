#pragma once

#include "render/kernel/shapes/motion.h"
#include "render/kernel/shapes/ray_offset.h"

// Lights in the world: placed once by the host if they hold still, and for each path if they move.

namespace twinray::kernel {

TWINRAY_HD Panel panel_of_disk(const ObjectSpace& space) {
  const Vec3 rise = space.normal_to_world({0, 1, 0});
  const Vec3 area_normal = cross(space.linear * Vec3(1, 0, 0), space.linear * Vec3(0, 0, 1));
  return {normalize(rise), pi * length(area_normal), disk_clearance(space) / length(rise)};
}

/// `own` is the triangle in the space of its object.
TWINRAY_HD Panel panel_of_triangle(const Triangle& in_world, const Triangle& own, const Object& object) {
  const Vec3 area_normal = in_world.area_normal() * (object.is(Object::mirrored) ? -1.0f : 1.0f);
  Panel panel{normalize(area_normal), length(area_normal) / 2};
  const Bounds box = in_world.bounds();
  panel.clearance = TriangleClearance(box, panel.normal, uncertainty_in_world(box)).height;
  if (object.is(Object::in_world_space)) return panel;

  const Vec3 normal = normalize(own.area_normal());
  const TriangleClearance local(own.bounds(), normal, uncertainty_in_object(own.bounds(), object.space));
  panel.clearance += local.height / length(object.space.normal_to_world(normal));
  return panel;
}

namespace detail {

TWINRAY_HD void place_emitter(Emitter& emitter, Light::Kind kind, const Object& object) {
  const ObjectSpace& space = object.space;
  if (kind == Light::Kind::triangle) {
    const Triangle own = emitter.triangle;
    emitter.triangle = {space.point_to_world(own.a), space.point_to_world(own.b), space.point_to_world(own.c)};
    emitter.panel = panel_of_triangle(emitter.triangle, own, object);
  } else if (kind == Light::Kind::disk) {
    emitter.panel = panel_of_disk(space);
  }
  if (is_collapsed(space) || !(emitter.panel.area > 0)) emitter.panel = {};
}

TWINRAY_HD_SHARED void place_light(const SceneView& scene, Light& light, MotionTime time) {
  if (light.is_shape()) return place_emitter(light.emitter, light.kind, object_at(scene, light.emitter.object, time));

  const ObjectSpace space = space_at(scene, light.track, time);
  const auto turn = [&](Vec3& direction) { direction = normalize_or(space.linear * direction, direction); };
  if (light.kind == Light::Kind::sun) {
    turn(light.sun.to_sun);
  } else if (light.kind == Light::Kind::spot) {
    light.spot.point.position = space.origin;
    turn(light.spot.axis);
  } else {
    light.point.position = space.origin;
  }
}

}  // namespace detail

TWINRAY_HD const Light& light_at(const SceneView& scene, uint32_t index, StaticTime /*time*/) {
  return scene.lights[index];
}

TWINRAY_HD Light light_at(const SceneView& scene, uint32_t index, MotionTime time) {
  Light light = scene.lights[index];
  if (light.is(Light::moving)) detail::place_light(scene, light, time);
  return light;
}

}  // namespace twinray::kernel
