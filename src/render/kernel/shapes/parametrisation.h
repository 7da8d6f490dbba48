#pragma once

#include "render/kernel/sampling/frame.h"
#include "render/kernel/shapes/surface.h"

// How textures lie on shapes. U runs to the right in an image and V down.

namespace twinray::kernel {

namespace detail {

struct CornerUvs {
  Vec2 a{0, 0}, b{1, 0}, c{0, 1};

  TWINRAY_HD Vec2 at(Vec3 weights) const { return a * weights.x + b * weights.y + c * weights.z; }
};

/// A mesh that has no second set uses its first for both.
TWINRAY_HD CornerUvs corner_uvs(const SceneView& scene, const Object& object, uint32_t primitive, bool second) {
  second = second && object.is(Object::has_second_uvs);
  if (!second && !object.is(Object::has_uvs)) return {};
  const UVec3 corners = scene.faces[object.first_face + primitive];
  const auto uv = [&](uint32_t corner) {
    return second ? scene.vertex_extras[object.first_paint + corner].second_uv
                  : scene.vertices[object.first_vertex + corner].uv;
  };
  return {uv(corners.x), uv(corners.y), uv(corners.z)};
}

}  // namespace detail

/// Longitude and latitude on the unit sphere: the middle of the image faces +Z, and its top is +Y.
TWINRAY_HD Vec2 globe_uv(Vec3 point) {
  const float from_axis = sqrt(fma(point.x, point.x, square(point.z)));
  return {fma(portable::atan2(point.x, point.z), inv_pi / 2, 0.5f), portable::atan2(from_axis, point.y) * inv_pi};
}

TWINRAY_HD Vec2 uv_at(const SceneView& scene, const SurfacePoint& spot, bool second) {
  const Object& object = scene.objects[spot.object];
  if (object.is(Object::sphere)) return globe_uv(spot.coordinates);
  if (object.is(Object::disk)) return Vec2(spot.coordinates.x, spot.coordinates.z) * 0.5f + 0.5f;
  return detail::corner_uvs(scene, object, spot.primitive, second).at(spot.coordinates);
}

/// White on a shape that has no colours.
TWINRAY_HD Vec4 vertex_color_at(const SceneView& scene, const SurfacePoint& spot) {
  const Object& object = scene.objects[spot.object];
  if (!object.is(Object::has_colors)) return Vec4(1);
  const UVec3 corners = scene.faces[object.first_face + spot.primitive] + object.first_paint;
  const Vec4 a = scene.vertex_extras[corners.x].color;
  return a + (scene.vertex_extras[corners.y].color - a) * spot.coordinates.y +
         (scene.vertex_extras[corners.z].color - a) * spot.coordinates.z;
}

/// The derivatives of the position in the world. Not finite where the UVs are degenerate.
struct Slopes {
  Vec3 along_u, along_v;
};

TWINRAY_HD Slopes slopes_at(const SceneView& scene, const Surface& surface, bool second) {
  const Object& object = *surface.object;
  const Matrix3& to_world = object.space.linear;
  if (object.is(Object::disk)) return {to_world * Vec3(2, 0, 0), to_world * Vec3(0, 0, 2)};
  if (object.is(Object::sphere)) {
    const Vec3 point = surface.spot.coordinates;
    const Vec3 east(point.z, 0, -point.x);
    return {to_world * east * (2 * pi), to_world * cross(normalize(east), point) * pi};
  }
  const auto [a, b, c] = triangle_in_world(scene, object, surface.triangle);
  const detail::CornerUvs uvs = detail::corner_uvs(scene, object, surface.spot.primitive, second);
  const Vec2 to_b = uvs.b - uvs.a;
  const Vec2 to_c = uvs.c - uvs.a;
  const float scale = 1 / difference_of_products(to_b.x, to_c.y, to_b.y, to_c.x);
  return {((b - a) * to_c.y - (c - a) * to_b.y) * scale, ((c - a) * to_b.x - (b - a) * to_c.x) * scale};
}

/// Unit vectors at right angles to the shading normal, along which an image runs.
struct Tangents {
  Vec3 right, up;
};

TWINRAY_HD_SHARED Tangents tangents_at(const SceneView& scene, Surface surface, bool second) {
  const Object& object = *surface.object;
  const Vec3 normal = surface.shading_normal;
  const auto right_along = [&](Vec3 way) { return normalize_or(across(way, normal), Frame(normal).x()); };

  const bool are_for_other_uvs = second && object.is(Object::has_second_uvs) && !object.is(Object::has_own_tangents);
  if (object.is(Object::has_tangents) && !are_for_other_uvs) {
    const uint32_t first = object.first_tangent + 3 * surface.spot.primitive;
    const Matrix3 corners{scene.tangents[first], scene.tangents[first + 1], scene.tangents[first + 2]};
    const Vec3 right = right_along(object.space.linear * corners.transposed_times(surface.spot.coordinates));
    const bool is_right_handed = (scene.tangents[first].w > 0) != object.is(Object::mirrored);
    return {right, cross(normal, right) * (is_right_handed ? 1.0f : -1.0f)};
  }
  const Slopes slopes = slopes_at(scene, surface, second);
  const Vec3 right = right_along(slopes.along_u);
  const Vec3 up = cross(normal, right);
  return {right, dot(up, slopes.along_v) > 0 ? -up : up};
}

}  // namespace twinray::kernel
