#pragma once

#include "render/kernel/data/scene_view.h"
#include "render/kernel/sampling/sampler.h"

// Where things are when a path is traced. Code that depends on it takes a `TimePolicy`, which is StaticTime or
// MotionTime, so that scenes in which nothing moves are traced by code that has no trace of motion in it.

namespace twinray::kernel {

/// Everything is where it is in the middle of the exposure. Lights that move cannot be sampled then.
struct StaticTime {
  static constexpr bool moves = false;

  TWINRAY_HD static StaticTime of(const Sampler& /*sampler*/) { return {}; }
};

/// A path keeps to one time, which follows from its sample and so is stored nowhere.
struct MotionTime {
  static constexpr bool moves = true;

  float time = 0.5f;  ///< From 0, as the shutter opens, to just under 1.

  TWINRAY_HD static MotionTime of(const Sampler& sampler) { return {sampler.draw(dimension::filter).unit_choice()}; }
};

template <KernelFeatures features>
using TimePolicyFor = std::conditional_t<has(features, KernelFeatures::motion), MotionTime, StaticTime>;

/// A time between two keys.
struct Blend {
  uint32_t segment;
  float fraction;

  /// The number of segments is a power of two, which makes this exact.
  TWINRAY_HD Blend(MotionTime time, uint32_t segments)
      : segment(static_cast<uint32_t>(time.time * static_cast<float>(segments))),
        fraction(time.time * static_cast<float>(segments) - static_cast<float>(segment)) {}

  // What is the same at both keys stays exactly so.
  TWINRAY_HD float operator()(float from, float to) const { return fma(to - from, fraction, from); }
  TWINRAY_HD Vec3 operator()(Vec3 from, Vec3 to) const { return multiply_add(to - from, fraction, from); }
};

/// Rounded once, as that of a shape that holds still is, so that the same clearances serve.
TWINRAY_HD Matrix3 inverse_of(const Matrix3& matrix) {
  const auto wide_cross = [](DVec3 a, DVec3 b) {
    return DVec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
  };
  const DVec3 a = wide_cross(matrix.y, matrix.z);
  const DVec3 b = wide_cross(matrix.z, matrix.x);
  const DVec3 c = wide_cross(matrix.x, matrix.y);
  const double scale = 1 / (a.x * matrix.x.x + a.y * matrix.x.y + a.z * matrix.x.z);
  return {DVec3(a.x, b.x, c.x) * scale, DVec3(a.y, b.y, c.y) * scale, DVec3(a.z, b.z, c.z) * scale};
}

/// As PlacedShape::is_collapsed(). No ray meets a shape while it is.
TWINRAY_HD bool is_collapsed(const ObjectSpace& space) {
  const Matrix3 sizes = space.inverse.magnitudes();
  return !(sum(sizes.x + sizes.y + sizes.z) < 1e12f);
}

/// Between keys, every point of a shape moves in a straight line.
TWINRAY_HD_SHARED ObjectSpace space_at(const SceneView& scene, uint32_t track_index, MotionTime time) {
  const Track track = scene.tracks[track_index];
  const Blend blend(time, track.segments);
  const MotionKey& from = scene.motion_keys[track.first_key + blend.segment];
  const MotionKey& to = scene.motion_keys[track.first_key + blend.segment + 1];
  const Matrix3 linear{blend(from.linear.x, to.linear.x), blend(from.linear.y, to.linear.y),
                       blend(from.linear.z, to.linear.z)};
  return {inverse_of(linear), blend(from.origin, to.origin), linear};
}

TWINRAY_HD const Object& object_at(const SceneView& scene, uint32_t index, StaticTime /*time*/) {
  return scene.objects[index];
}

TWINRAY_HD Object object_at(const SceneView& scene, uint32_t index, MotionTime time) {
  Object object = scene.objects[index];
  if (!object.is(Object::moving)) return object;
  object.space = space_at(scene, object.id, time);
  if (object.is(Object::mirrored) != (object.space.linear.determinant() < 0)) object.flags ^= Object::mirrored;
  return object;
}

/// A ray in an instance's own space. It has no length if the instance is collapsed.
template <typename TimePolicy>
TWINRAY_HD Ray to_local(const SceneView& scene, const Instance& instance, const Ray& ray, TimePolicy time) {
  if constexpr (TimePolicy::moves) {
    if (const Object& object = scene.objects[instance.object]; object.is(Object::moving)) {
      const ObjectSpace space = space_at(scene, object.id, time);
      return {space.point_to_local(ray.origin), space.inverse * ray.direction, is_collapsed(space) ? 0 : ray.limit};
    }
  }
  return instance.to_local(ray);
}

TWINRAY_HD const Camera& camera_at(const SceneView& scene, StaticTime /*time*/) { return scene.camera; }

TWINRAY_HD_SHARED Camera camera_at(const SceneView& scene, MotionTime time) {
  if (scene.cameras.empty()) return scene.camera;
  const Blend blend(time, scene.cameras.size() - 1);
  const Camera& next = scene.cameras[blend.segment + 1];
  Camera camera = scene.cameras[blend.segment];
  camera.position = blend(camera.position, next.position);
  camera.forward = normalize_or(blend(camera.forward, next.forward), camera.forward);
  camera.pixel_right = blend(camera.pixel_right, next.pixel_right);
  camera.pixel_down = blend(camera.pixel_down, next.pixel_down);
  camera.lens_right = blend(camera.lens_right, next.lens_right);
  camera.lens_down = blend(camera.lens_down, next.lens_down);
  camera.focus_distance = blend(camera.focus_distance, next.focus_distance);
  camera.near_plane = blend(camera.near_plane, next.near_plane);
  if (max(camera.clip_depth, next.clip_depth) < infinity) camera.clip_depth = blend(camera.clip_depth, next.clip_depth);
  return camera;
}

}  // namespace twinray::kernel
