#pragma once

#include "render/kernel/shapes/parametrisation.h"

namespace twinray::kernel {

// What texture graphs read of a surface. The object must have its ObjectExtras.

/// Returns an object's attribute of a name, or null.
TWINRAY_HD const MeshAttribute* find_attribute(const SceneView& scene, const Object& object, uint32_t name) {
  const ObjectExtras& extras = scene.object_extras[object.id];
  for (uint32_t index = 0; index < extras.attribute_count; ++index) {
    const MeshAttribute& attribute = scene.attributes[extras.first_attribute + index];
    if (attribute.name == name) return &attribute;
  }
  return nullptr;
}

/// An attribute at each corner of a face, in rows. It is 0 if the object lacks it.
TWINRAY_HD_SHARED Matrix3 attribute_corners(const SceneView& scene, SurfacePoint point, uint32_t name) {
  const Object& object = scene.objects[point.object];
  const MeshAttribute* attribute = find_attribute(scene, object, name);
  if (attribute == nullptr) return {};
  const UVec3 items =
      attribute->is_per_face != 0 ? UVec3(point.primitive) : scene.faces[object.first_face + point.primitive];
  const auto value_of = [&](uint32_t item) {
    const uint32_t first = attribute->first_value + item * attribute->channels;
    const uint32_t stride = attribute->channels / 3;
    return Vec3(scene.attribute_values[first], scene.attribute_values[first + stride],
                scene.attribute_values[first + 2 * stride]);
  };
  return {value_of(items.x), value_of(items.y), value_of(items.z)};
}

TWINRAY_HD Vec3 attribute_at(const SceneView& scene, const SurfacePoint& point, uint32_t name) {
  const auto [a, b, c] = attribute_corners(scene, point, name);
  return multiply_add(b - a, point.coordinates.y, multiply_add(c - a, point.coordinates.z, a));
}

/// Moves a point within the plane of its triangle, by a vector of the world.
TWINRAY_HD_SHARED SurfacePoint shifted_in_face(const SceneView& scene, SurfacePoint point, Vec3 shift) {
  const auto [a, b, c] = attribute_corners(scene, point, MeshAttribute::position);
  const Vec3 normal = cross(b - a, c - a);
  const Vec3 local = scene.objects[point.object].space.inverse * shift;
  if (!(dot(normal, normal) > 1e-36f)) return point;
  const Vec2 step = Vec2(dot(cross(local, c - a), normal), dot(cross(b - a, local), normal)) / dot(normal, normal);
  point.coordinates += Vec3(-step.x - step.y, step.x, step.y);
  return point;
}

/// The position in the object's own space.
TWINRAY_HD Vec3 local_position_at(const SceneView& scene, const SurfacePoint& point) {
  return scene.objects[point.object].is(Object::analytic) ? point.coordinates
                                                          : attribute_at(scene, point, MeshAttribute::position);
}

/// The smooth normal in the object's own space. It need not be a unit vector.
TWINRAY_HD_SHARED Vec3 local_normal_at(const SceneView& scene, SurfacePoint point) {
  const Object& object = scene.objects[point.object];
  if (object.is(Object::analytic))
    return AnalyticShapes::dispatch(object.shape(), [&](auto kind) { return kind.normal(point.coordinates); });
  if (object.is(Object::has_normals))
    return detail::corner_normals<KernelFeatures::basic>(scene, object, point.primitive)
        .transposed_times(point.coordinates);
  const auto [a, b, c] = attribute_corners(scene, point, MeshAttribute::position);
  return cross(b - a, c - a);
}

}  // namespace twinray::kernel
