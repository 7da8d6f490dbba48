#pragma once

#include "render/kernel/sampling/frame.h"
#include "render/kernel/shapes/surface.h"

// The UV parametrisation of shapes: texture coordinates, their derivatives, and tangent frames. U runs to the right in
// an image and V down.

namespace twinray::kernel {

namespace detail {

struct CornerUvs {
  Vec2 a{0, 0}, b{1, 0}, c{0, 1};

  TWINRAY_HD Vec2 at(Vec3 weights) const { return a * weights.x + b * weights.y + c * weights.z; }
};

/// The UVs at a triangle's corners. A mesh that has only one UV set uses it even if `use_second_uvs` is set.
TWINRAY_HD CornerUvs corner_uvs(const SceneView& scene, const Object& object, uint32_t primitive, bool use_second_uvs) {
  use_second_uvs = use_second_uvs && object.is(Object::has_second_uvs);
  if (!use_second_uvs && !object.is(Object::has_uvs)) return {};
  const UVec3 corners = scene.faces[object.first_face + primitive];
  const auto uv = [&](uint32_t corner) {
    return use_second_uvs ? scene.vertex_extras[object.first_vertex_extra + corner].second_uv
                          : scene.vertices[object.first_vertex + corner].uv;
  };
  return {uv(corners.x), uv(corners.y), uv(corners.z)};
}

}  // namespace detail

TWINRAY_HD Vec2 uv_at(const SceneView& scene, const SurfacePoint& point, bool use_second_uvs) {
  const Object& object = scene.objects[point.object];
  if (object.is(Object::analytic))
    return AnalyticShapes::dispatch(object.shape(), [&](auto kind) { return kind.uv(point.coordinates); });
  return detail::corner_uvs(scene, object, point.primitive, use_second_uvs).at(point.coordinates);
}

/// The interpolated vertex colour, or white on a shape that has none.
TWINRAY_HD Vec4 vertex_color_at(const SceneView& scene, const SurfacePoint& point) {
  const Object& object = scene.objects[point.object];
  if (!object.is(Object::has_colors)) return Vec4(1);
  const UVec3 corners = scene.faces[object.first_face + point.primitive] + object.first_vertex_extra;
  const Vec4 a = scene.vertex_extras[corners.x].color;
  return a + (scene.vertex_extras[corners.y].color - a) * point.coordinates.y +
         (scene.vertex_extras[corners.z].color - a) * point.coordinates.z;
}

TWINRAY_HD PositionDerivatives derivatives_at(const SceneView& scene, const Surface& surface, bool use_second_uvs) {
  const Object& object = *surface.object;
  if (object.is(Object::analytic)) {
    return AnalyticShapes::dispatch(
        object.shape(), [&](auto kind) { return kind.derivatives(surface.point.coordinates, object.space.linear); });
  }
  if (is_compiled(KernelFeatures::curves) && object.is(Object::curves)) {
    const auto leaf = bit_cast<CurveLeaf>(scene.triangles[surface.triangle]);
    const Vec3 along = object.space.linear * Vec3(leaf.at(scene, object, surface.point.coordinates.y).slope);
    return {along, cross(along, surface.normal)};
  }

  // Like the stored tangents, these do not follow a deformation while the shutter is open.
  const auto [a, b, c] = triangle_in_world<KernelFeatures::basic>(scene, object, surface.triangle);
  const detail::CornerUvs uvs = detail::corner_uvs(scene, object, surface.point.primitive, use_second_uvs);
  const Vec2 to_b = uvs.b - uvs.a;
  const Vec2 to_c = uvs.c - uvs.a;
  const float scale = 1 / difference_of_products(to_b.x, to_c.y, to_b.y, to_c.x);
  return {((b - a) * to_c.y - (c - a) * to_b.y) * scale, ((c - a) * to_b.x - (b - a) * to_c.x) * scale};
}

/// The tangent and the bitangent: unit vectors, perpendicular to the shading normal, that point right and up in a
/// texture.
struct Tangents {
  Vec3 right, up;
};

TWINRAY_HD_SHARED Tangents tangents_at(const SceneView& scene, Surface surface, bool use_second_uvs) {
  const Object& object = *surface.object;
  const Vec3 normal = surface.shading_normal;
  const auto right_along = [&](Vec3 direction) { return normalize_or(across(direction, normal), Frame(normal).x()); };

  const bool are_for_other_uvs =
      use_second_uvs && object.is(Object::has_second_uvs) && !object.is(Object::has_own_tangents);
  if (object.is(Object::has_tangents) && !are_for_other_uvs) {
    const uint32_t first = object.first_tangent + 3 * surface.point.primitive;
    const Matrix3 corners{scene.tangents[first], scene.tangents[first + 1], scene.tangents[first + 2]};
    const Vec3 right = right_along(object.space.linear * corners.transposed_times(surface.point.coordinates));
    const bool is_right_handed = (scene.tangents[first].w > 0) != object.is(Object::mirrored);
    return {right, cross(normal, right) * (is_right_handed ? 1.0f : -1.0f)};
  }
  const PositionDerivatives derivatives = derivatives_at(scene, surface, use_second_uvs);
  const Vec3 right = right_along(derivatives.dpdu);
  const Vec3 up = cross(normal, right);
  return {right, dot(up, derivatives.dpdv) > 0 ? -up : up};
}

}  // namespace twinray::kernel
