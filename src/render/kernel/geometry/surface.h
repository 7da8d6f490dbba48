#pragma once

#include "base/math/portable.h"
#include "render/kernel/geometry/clearance.h"
#include "render/kernel/scene_view.h"

namespace twinray::kernel {

/// The point at which a ray met a shape, in the world. Both normals are unit vectors on the front side.
struct Surface {
  Vec3 position;
  Vec3 normal;
  Vec3 shading_normal;
  Vec2 uv;
  float clearance;  ///< How far off the surface a ray must start.
  uint32_t object;
  uint32_t primitive;

  /// Where a ray starts that leaves on the side to which `side`, the normal or its opposite, points.
  TWINRAY_HD Vec3 departure(Vec3 side) const { return multiply_add(side, clearance, position); }
};

namespace detail {

/// Moves a surface whose position, unit normal and clearance are in an object's space to the world.
TWINRAY_HD void move_to_world(Surface& surface, const ObjectSpace& space) {
  const Vec3 normal = space.normal_to_world(surface.normal);
  const float stretch = 1 / length(normal);
  surface.position = space.point_to_world(surface.position);
  surface.normal = normal * stretch;
  surface.clearance *= stretch;
}

TWINRAY_HD void locate_on_sphere(Surface& surface, const Object& object, const Ray& ray, float t) {
  const ObjectSpace& space = object.space;
  const Vec3 heading = space.inverse * ray.direction;
  const Vec3 reached = multiply_add(heading, t, space.point_to_local(ray.origin));
  // Rounding can put the point at the very centre of a sphere that is seen from millions of radii away.
  const Vec3 point = normalize(is_zero(reached) ? -heading : reached);

  surface.position = point;
  surface.normal = point;
  surface.clearance = sphere_clearance(point, space);
  surface.uv = {fma(portable::atan2(point.x, point.z), inv_pi / 2, 0.5f),
                portable::acos(clamp(point.y, -1.0f, 1.0f)) * inv_pi};
  move_to_world(surface, space);
  surface.shading_normal = surface.normal;
}

/// The weights of the corners at the point where a ray crosses a triangle's plane.
TWINRAY_HD Vec3 corner_weights(const Triangle& triangle, Vec3 area_normal, Vec3 origin, Vec3 direction) {
  const Vec3 moment = cross(origin - triangle.a, direction) * (1 / dot(direction, area_normal));
  const float weight_b = -dot(moment, triangle.c - triangle.a);
  const float weight_c = dot(moment, triangle.b - triangle.a);
  return {1 - weight_b - weight_c, weight_b, weight_c};
}

TWINRAY_HD void interpolate_vertices(Surface& surface, const SceneView& scene, const Object& object, Vec3 weights) {
  surface.shading_normal = surface.normal;
  surface.uv = {weights.y, weights.z};
  if (!object.is(Object::has_normals) && !object.is(Object::has_uvs)) return;

  const UVec3 corners = scene.faces[object.first_face + surface.primitive] + object.first_vertex;
  const Vertex& a = scene.vertices[corners.x];
  const Vertex& b = scene.vertices[corners.y];
  const Vertex& c = scene.vertices[corners.z];
  if (object.is(Object::has_uvs)) surface.uv = a.uv * weights.x + b.uv * weights.y + c.uv * weights.z;
  if (!object.is(Object::has_normals)) return;

  const Vec3 normal = object.space.normal_to_world(Matrix3{a.normal, b.normal, c.normal}.transposed_times(weights));
  if (const float size = length(normal); size > 0) {
    surface.shading_normal = normal * ((dot(normal, surface.normal) < 0 ? -1.0f : 1.0f) / size);
  }
}

TWINRAY_HD void locate_on_triangle(Surface& surface, const SceneView& scene, const Object& object, Ray ray,
                                   const Triangle& triangle) {
  const bool in_world = object.is(Object::in_world_space);
  const Bounds box = triangle.bounds();
  Vec3 uncertainty = uncertainty_in_world(box);
  if (!in_world) {
    ray = {object.space.point_to_local(ray.origin), object.space.inverse * ray.direction};
    uncertainty = uncertainty_in_object(box, object.space);
  }

  const Vec3 area_normal = triangle.area_normal();
  const float inverse_double_area = 1 / length(area_normal);
  surface.normal = area_normal * inverse_double_area;
  const TriangleClearance clearance(box, surface.normal, uncertainty);
  const Vec3 weights = keep_from_edges(corner_weights(triangle, area_normal, ray.origin, ray.direction), triangle,
                                       clearance.margin * inverse_double_area);
  surface.position = triangle.point(weights.y, weights.z);
  surface.clearance = clearance.height;

  if (!in_world) {
    move_to_world(surface, object.space);
  } else if (object.is(Object::mirrored)) {
    surface.normal = -surface.normal;
  }
  interpolate_vertices(surface, scene, object, weights);
}

}  // namespace detail

TWINRAY_HD Surface surface_at(const SceneView& scene, const Ray& ray, const Hit& hit) {
  Surface surface{.object = scene.object_of(hit)};
  const Object& object = scene.objects[surface.object];
  if (hit.triangle == none) {
    detail::locate_on_sphere(surface, object, ray, hit.t);
  } else {
    const LeafTriangle leaf = scene.triangles[hit.triangle];
    surface.primitive = leaf.primitive();
    detail::locate_on_triangle(surface, scene, object, ray, leaf.triangle());
  }
  return surface;
}

}  // namespace twinray::kernel
