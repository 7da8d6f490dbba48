#pragma once

#include "render/kernel/data/curve_leaf.h"
#include "render/kernel/data/scene_view.h"
#include "render/kernel/sampling/sampler.h"

// Motion blur. Code that depends on the time takes a template parameter `TimePolicy`, which is StaticTime or
// MotionTime, so still scenes pay nothing for it.

namespace twinray::kernel {

/// The time policy without motion blur: everything is where it is in the middle of the exposure. Moving lights cannot
/// be sampled under it.
struct StaticTime {
  static constexpr bool moves = false;

  TWINRAY_HD static StaticTime of(const Sampler& /*sampler*/) { return {}; }
};

/// The time policy for motion blur. A path has a single time, which is derived from its sampler and so is not stored.
struct MotionTime {
  static constexpr bool moves = true;

  float time = 0.5f;  ///< From 0, as the shutter opens, to just under 1.

  TWINRAY_HD static MotionTime of(const Sampler& sampler) { return {sampler.draw(dimension::filter).unit_choice()}; }
};

template <KernelFeatures features>
using TimePolicyFor = std::conditional_t<has(features, KernelFeatures::motion), MotionTime, StaticTime>;

/// Interpolates linearly between the two motion keys on either side of a time.
struct KeyInterpolator {
  uint32_t segment;
  float fraction;

  /// The number of segments is a power of two, which makes this exact.
  TWINRAY_HD KeyInterpolator(MotionTime time, uint32_t segments)
      : segment(static_cast<uint32_t>(time.time * static_cast<float>(segments))),
        fraction(time.time * static_cast<float>(segments) - static_cast<float>(segment)) {}

  // In this form, a value that is the same at both keys is returned exactly.
  TWINRAY_HD float operator()(float from, float to) const { return fma(to - from, fraction, from); }
  TWINRAY_HD Vec3 operator()(Vec3 from, Vec3 to) const { return multiply_add(to - from, fraction, from); }
};

/// Inverts a matrix in double precision and rounds once, as is done for static shapes, so that the error bounds in
/// ray_offset.h hold for moving ones too.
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

/// Whether a transform is singular or nearly so, by the test of PlacedShape::is_collapsed(). No ray hits a collapsed
/// shape.
TWINRAY_HD bool is_collapsed(const ObjectSpace& space) {
  const Matrix3 sizes = space.inverse.magnitudes();
  return !(sum(sizes.x + sizes.y + sizes.z) < 1e12f);
}

/// The transform of a track at a time. The matrices are interpolated, so between keys every point moves in a straight
/// line.
TWINRAY_HD_SHARED ObjectSpace space_at(const SceneView& scene, uint32_t track_index, MotionTime time) {
  const Track track = scene.tracks[track_index];
  const KeyInterpolator between_keys(time, track.segments);
  const MotionKey& from = scene.motion_keys[track.first_key + between_keys.segment];
  const MotionKey& to = scene.motion_keys[track.first_key + between_keys.segment + 1];
  const Matrix3 linear{between_keys(from.linear.x, to.linear.x), between_keys(from.linear.y, to.linear.y),
                       between_keys(from.linear.z, to.linear.z)};
  return {inverse_of(linear), between_keys(from.origin, to.origin), linear};
}

/// An object with its transform at a path's time.
TWINRAY_HD const Object& object_at(const SceneView& scene, uint32_t index, StaticTime /*time*/) {
  return scene.objects[index];
}

TWINRAY_HD Object object_at(const SceneView& scene, uint32_t index, MotionTime time) {
  Object object = scene.objects[index];
  if (!object.is(Object::moving)) return object;
  object.time = time.time;
  object.space = space_at(scene, object.id, time);
  if (object.is(Object::mirrored) != (object.space.linear.determinant() < 0)) object.flags ^= Object::mirrored;
  return object;
}

/// What corners_at() needs of an object. A reference to all of it would keep the caller's copy in memory.
struct VertexTrack {
  uint32_t first_face, first_vertex_key, vertex_count, segments;

  TWINRAY_HD explicit VertexTrack(const Object& object)
      : first_face(object.first_face),
        first_vertex_key(object.first_vertex_key),
        vertex_count(object.vertex_count),
        segments(object.vertex_segments) {}
};

/// The positions or the normals of a deforming triangle's corners at a time, one in each row. None leaves the AABB of
/// its keys, not even by rounding.
TWINRAY_HD_SHARED Matrix3 corners_at(const SceneView& scene, VertexTrack track, uint32_t primitive, MotionTime time,
                                     bool wants_normals) {
  const KeyInterpolator between_keys(time, track.segments);
  const uint32_t first = track.first_vertex_key + between_keys.segment * track.vertex_count;
  const auto corner = [&](uint32_t vertex) {
    const VertexKey& earlier = scene.vertex_keys[first + vertex];
    const VertexKey& later = scene.vertex_keys[first + track.vertex_count + vertex];
    const Vec3 from = wants_normals ? earlier.normal : earlier.position;
    const Vec3 to = wants_normals ? later.normal : later.position;
    return max(min(between_keys(from, to), max(from, to)), min(from, to));
  };
  const UVec3 vertices = scene.faces[track.first_face + primitive];
  return {corner(vertices.x), corner(vertices.y), corner(vertices.z)};
}

TWINRAY_HD Triangle deformed_triangle(const SceneView& scene, const Object& object, uint32_t primitive,
                                      MotionTime time) {
  const Matrix3 corners = corners_at(scene, VertexTrack(object), primitive, time, false);
  return {corners.x, corners.y, corners.z};
}

/// A triangle of an instance's BLAS, or of the world BLAS, as it is at a path's time.
TWINRAY_HD const LeafTriangle& leaf_at(const SceneView& scene, uint32_t index, uint32_t /*instance*/,
                                       StaticTime /*time*/) {
  return scene.triangles[index];
}

TWINRAY_HD LeafTriangle leaf_at(const SceneView& scene, uint32_t index, uint32_t instance, MotionTime time) {
  const LeafTriangle leaf = scene.triangles[index];
  if (leaf.seams() != LeafTriangle::deforming) return leaf;
  const Object& object = scene.objects[scene.instances[instance].object];
  return LeafTriangle::from(deformed_triangle(scene, object, leaf.primitive(), time), 0, leaf.primitive(), 0);
}

/// Intersects a leaf_at() that time. The rows of a stored triangle are loaded in the order that the ray needs, which a
/// copy in registers would not allow.
template <KernelFeatures features, typename TimePolicy>
TWINRAY_HD LeafTriangle::Intersection intersect_leaf(const SceneView& scene, uint32_t index, uint32_t instance,
                                                     const PreparedRay& ray, TimePolicy time) {
  if constexpr (is_compiled(KernelFeatures::curves, features)) {
    if (has(scene.features, KernelFeatures::curves) && CurveLeaf::is(scene.triangles[index]))
      return intersect_curve(scene, scene.triangles[index], instance, ray);
  }
  if constexpr (TimePolicy::moves) {
    if (!scene.vertex_keys.empty() && scene.triangles[index].seams() == LeafTriangle::deforming)
      return leaf_at(scene, index, instance, time).intersect(ray);
  }
  return scene.triangles[index].intersect(ray);
}

/// Transforms a ray to an instance's local space. The result has a limit of 0 if the instance is collapsed.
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

/// The camera at a path's time.
TWINRAY_HD const Camera& camera_at(const SceneView& scene, StaticTime /*time*/) { return scene.camera; }

TWINRAY_HD_SHARED Camera camera_at(const SceneView& scene, MotionTime time) {
  if (scene.cameras.empty()) return scene.camera;
  const KeyInterpolator between_keys(time, scene.cameras.size() - 1);
  const Camera& next = scene.cameras[between_keys.segment + 1];
  Camera camera = scene.cameras[between_keys.segment];
  camera.position = between_keys(camera.position, next.position);
  camera.forward = normalize_or(between_keys(camera.forward, next.forward), camera.forward);
  camera.pixel_right = between_keys(camera.pixel_right, next.pixel_right);
  camera.pixel_down = between_keys(camera.pixel_down, next.pixel_down);
  camera.lens_right = between_keys(camera.lens_right, next.lens_right);
  camera.lens_down = between_keys(camera.lens_down, next.lens_down);
  camera.focus_distance = between_keys(camera.focus_distance, next.focus_distance);
  camera.near_plane = between_keys(camera.near_plane, next.near_plane);
  if (max(camera.clip_depth, next.clip_depth) < infinity)
    camera.clip_depth = between_keys(camera.clip_depth, next.clip_depth);
  return camera;
}

}  // namespace twinray::kernel
