#pragma once

#include "render/kernel/data/motion.h"
#include "render/kernel/shapes/analytic_shapes.h"
#include "render/kernel/shapes/ray_offset.h"

namespace twinray::kernel {

/// The point at which a ray met a shape, in the world. Both normals are unit vectors on the front side.
struct Surface {
  Vec3 position;
  Vec3 normal;
  Vec3 shading_normal;
  float clearance;  ///< How far off the surface a ray must start.
  SurfacePoint point;
  uint32_t triangle;     ///< The same index as Hit::triangle.
  const Object* object;  ///< The object that was hit, with its transform at the path's time.

  /// The origin for a ray that leaves the surface. `side` is the normal or its opposite, whichever is on the ray's
  /// side.
  TWINRAY_HD Vec3 offset_origin(Vec3 side) const { return multiply_add(side, clearance, position); }
};

namespace detail {

/// Moves a surface whose position, unit normal and clearance are in an object's space to the world.
TWINRAY_HD void move_to_world(Surface& surface, const ObjectSpace& space) {
  const Vec3 normal = space.normal_to_world(surface.normal);
  const float scale = 1 / length(normal);
  surface.position = space.point_to_world(surface.position);
  surface.normal = normal * scale;
  surface.clearance *= scale;
}

template <KernelFeatures features>
TWINRAY_HD void locate_on_analytic_shape(Surface& surface, const Object& object, const Ray& ray, float t) {
  const ObjectSpace& space = object.space;
  const Ray local{space.point_to_local(ray.origin), space.inverse * ray.direction};
  const ShapePoint point =
      AnalyticShapes::dispatch<features>(object.shape(), [&](auto kind) { return kind.locate(local, t, space); });
  surface.position = surface.point.coordinates = point.position;
  surface.normal = point.normal;
  surface.clearance = point.clearance;
  move_to_world(surface, space);
  surface.shading_normal = surface.normal;
}

/// The solver finds a sphere that is slightly within the true surface, so rays start this fraction of a radius above.
inline constexpr float curve_clearance = 1.0f / 64;

/// Places a surface on one of a strand's spheres, in the direction of a unit vector from its centre.
TWINRAY_HD void place_on_sphere(Surface& surface, Vec4 sphere, Vec3 outwards) {
  const Vec3 position = multiply_add(outwards, sphere.w, Vec3(sphere));
  const ObjectSpace& space = surface.object->space;
  surface.position = position;
  surface.normal = outwards;
  surface.clearance = fma(sphere.w, curve_clearance, sum(uncertainty_in_object({position, position}, space)));
  move_to_world(surface, space);
  surface.shading_normal = surface.normal;
}

TWINRAY_HD_SHARED Surface located_on_curve(const SceneView& scene, Surface surface, Ray ray) {
  const ObjectSpace& space = surface.object->space;
  const Ray local{space.point_to_local(ray.origin), space.inverse * ray.direction};
  const auto leaf = bit_cast<CurveLeaf>(scene.triangles[surface.triangle]);
  const auto [t, along, sphere] = leaf.enter(scene, *surface.object, {local.origin, local.direction});
  surface.point.primitive = leaf.primitive;
  surface.point.coordinates = {1 - along, along, 0};

  // Built from the ray's closest approach, the normal faces the ray however far that has come.
  const Vec3 heading = normalize(local.direction);
  const Vec3 aside = across(across(local.origin - Vec3(sphere), heading), heading) / max(sphere.w, 0x1p-100f);
  place_on_sphere(surface, sphere,
                  normalize_or(multiply_add(heading, -sqrt(max(1 - length_squared(aside), 1e-6f)), aside), -heading));
  return surface;
}

/// The origin of a ray that goes into a strand. It lies on the far side, since the BSDF accounts for what is within.
TWINRAY_HD_SHARED Vec3 beyond_curve(const SceneView& scene, Surface surface, Vec3 direction) {
  const Object& object = *surface.object;
  const auto leaf = bit_cast<CurveLeaf>(scene.triangles[surface.triangle]);
  const auto [sphere, slope] = leaf.at(scene, object, surface.point.coordinates.y);
  const Vec3 heading = normalize(object.space.inverse * direction);
  place_on_sphere(surface, sphere, normalize_or(across(heading, normalize_or(Vec3(slope), Vec3(0))), heading));
  return surface.offset_origin(surface.normal);
}

/// The barycentric coordinates of the point where a ray crosses a triangle's plane.
TWINRAY_HD Vec3 barycentrics_at(const Triangle& triangle, Vec3 area_normal, const Ray& ray) {
  const Vec3 moment = cross(ray.origin - triangle.a, ray.direction) * (1 / dot(ray.direction, area_normal));
  const float weight_b = -dot(moment, triangle.c - triangle.a);
  const float weight_c = dot(moment, triangle.b - triangle.a);
  return {1 - weight_b - weight_c, weight_b, weight_c};
}

template <KernelFeatures features>
TWINRAY_HD bool deforms(const Object& object) {
  return has(features, KernelFeatures::motion) && object.is(Object::deforming);
}

/// A triangle's vertex normals, one in each row, in the mesh's local space.
template <KernelFeatures features>
TWINRAY_HD Matrix3 corner_normals(const SceneView& scene, const Object& object, uint32_t primitive) {
  if (deforms<features>(object)) return corners_at(scene, VertexTrack(object), primitive, {object.time}, true);
  const UVec3 corners = scene.faces[object.first_face + primitive] + object.first_vertex;
  return {scene.vertices[corners.x].normal, scene.vertices[corners.y].normal, scene.vertices[corners.z].normal};
}

template <KernelFeatures features>
TWINRAY_HD Vec3 smooth_normal(const SceneView& scene, const Object& object, const Surface& surface) {
  if (!object.is(Object::has_normals)) return surface.normal;
  const Vec3 local_normal =
      corner_normals<features>(scene, object, surface.point.primitive).transposed_times(surface.point.coordinates);
  const Vec3 normal = object.space.normal_to_world(local_normal);
  return normalize_or(dot(normal, surface.normal) < 0 ? -normal : normal, surface.normal);
}

TWINRAY_HD void locate_on_triangle(Surface& surface, const Object& object, Ray ray, float t, const LeafTriangle& leaf) {
  const Triangle triangle = leaf.triangle();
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
  const Vec3 weights = keep_from_edges(barycentrics_at(triangle, area_normal, ray), triangle, leaf.seams(),
                                       clearance.margin * inverse_double_area);
  surface.point.coordinates = weights;
  surface.position = triangle.point(weights.y, weights.z);
  surface.clearance = clearance.height;

  // On a triangle much larger than the ray is long, the point along the ray is more accurate within the plane than the
  // one interpolated from the corners.
  if (sum(abs(ray.direction)) * t < max_component(box.size()) / 64) {
    const Vec3 slide = across(multiply_add(ray.direction, t, ray.origin) - surface.position, surface.normal);
    if (sum(abs(slide)) < clearance.margin / 3) surface.position += slide;
  }

  if (!in_world) {
    move_to_world(surface, object.space);
  } else if (object.is(Object::mirrored)) {
    surface.normal = -surface.normal;
  }
}

}  // namespace detail

/// Computes the geometry at a hit. `object` is the hit object, from object_at(), and must outlive the surface.
template <KernelFeatures features = KernelFeatures::all>
TWINRAY_HD Surface surface_at(const SceneView& scene, const Ray& ray, const Hit& hit, const Object& object) {
  Surface surface{.point = {.object = scene.object_of(hit)}, .triangle = hit.triangle, .object = &object};
  if (hit.triangle == none) {
    detail::locate_on_analytic_shape<features>(surface, object, ray, hit.t);
  } else if (is_compiled(KernelFeatures::curves, features) && object.is(Object::curves)) {
    surface = detail::located_on_curve(scene, surface, ray);
  } else {
    const LeafTriangle leaf = detail::deforms<features>(object)
                                  ? leaf_at(scene, hit.triangle, hit.instance, MotionTime{object.time})
                                  : scene.triangles[hit.triangle];
    surface.point.primitive = leaf.primitive();
    detail::locate_on_triangle(surface, object, ray, hit.t, leaf);
    surface.shading_normal = detail::smooth_normal<features>(scene, object, surface);
  }
  if (has(features, KernelFeatures::media)) surface.clearance *= static_cast<float>(1 + hit.touching_gap());
  return surface;
}

/// Computes the geometry at a hit, with its object where it is in the middle of the exposure.
TWINRAY_HD Surface surface_at(const SceneView& scene, const Ray& ray, const Hit& hit) {
  return surface_at(scene, ray, hit, scene.objects[scene.object_of(hit)]);
}

/// Without KernelFeatures::motion, a deforming triangle has its shape in the middle of the exposure.
template <KernelFeatures features>
TWINRAY_HD Triangle triangle_in_world(const SceneView& scene, const Object& object, uint32_t index) {
  const LeafTriangle& leaf = scene.triangles[index];
  const auto [a, b, c] = detail::deforms<features>(object)
                             ? deformed_triangle(scene, object, leaf.primitive(), {object.time})
                             : leaf.triangle();
  if (object.is(Object::in_world_space)) return {a, b, c};
  return {object.space.point_to_world(a), object.space.point_to_world(b), object.space.point_to_world(c)};
}

/// The offset from a point on a triangle to the curved surface that the normals at its corners suggest, where that lies
/// on the given side (Hanika, "Hacking the Shadow Terminator", Ray Tracing Gems II, 2021).
template <KernelFeatures features>
TWINRAY_HD Vec3 terminator_offset(const SceneView& scene, const Surface& surface, Vec3 side) {
  const Object& object = *surface.object;
  if (!object.is(Object::has_normals)) return Vec3(0);
  const Triangle triangle = triangle_in_world<features>(scene, object, surface.triangle);
  const Matrix3 normals = detail::corner_normals<features>(scene, object, surface.point.primitive);
  const auto to_tangent_plane = [&](Vec3 corner, Vec3 local_normal) {
    const Vec3 normal = normalize_or(object.space.normal_to_world(local_normal), Vec3(0));
    const Vec3 offset = normal * dot(corner - surface.position, normal);
    return dot(offset, side) > 0 ? offset : Vec3(0);
  };
  return Matrix3{to_tangent_plane(triangle.a, normals.x), to_tangent_plane(triangle.b, normals.y),
                 to_tangent_plane(triangle.c, normals.z)}
      .transposed_times(surface.point.coordinates);
}

/// The origin of a ray that leaves a surface on one `side`, which is the normal or its opposite. A shading normal can
/// send a ray into the flat facet that it was meant to leave. It then starts from the curved surface that the facet
/// stands for, so that no light leaks through, none is lost, and no facet casts a shadow.
template <KernelFeatures features = KernelFeatures::all>
TWINRAY_HD Vec3 spawn_origin(const SceneView& scene, const Surface& surface, Vec3 side, Vec3 direction) {
  if (is_compiled(KernelFeatures::curves, features) && surface.object->is(Object::curves) &&
      dot(side, surface.normal) < 0)
    return detail::beyond_curve(scene, surface, direction);
  const Vec3 start = surface.offset_origin(side);
  return dot(direction, side) > 0 ? start : start + terminator_offset<features>(scene, surface, side);
}

}  // namespace twinray::kernel
