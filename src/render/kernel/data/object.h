#pragma once

#include "base/math/motion_key.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// An object's transform: world = linear * local + origin.
struct ObjectSpace {
  Matrix3 inverse;
  Vec3 origin;
  Matrix3 linear;

  TWINRAY_HD Vec3 point_to_world(Vec3 point) const { return linear * point + origin; }

  /// Subtracting first keeps the accuracy of points near an object that is far from the world's origin.
  TWINRAY_HD Vec3 point_to_local(Vec3 point) const { return inverse * (point - origin); }

  /// The result is not a unit vector: its length is the local height gained per unit of height in the world.
  TWINRAY_HD Vec3 normal_to_world(Vec3 normal) const { return inverse.transposed_times(normal); }
};

/// The range of motion keys that belongs to a shape or a light. It has `segments + 1` keys.
struct Track {
  uint32_t first_key;
  uint32_t segments;  ///< 0 if the shape or light does not move.
};

/// A placed shape, as shading sees it.
struct alignas(16) Object {
  enum Flag : uint32_t {
    in_world_space = 1,  ///< Its leaf triangles are already transformed.
    mirrored = 2,        ///< Its transform reverses their winding.
    has_normals = 4,
    has_uvs = 8,
    has_second_uvs = 16,
    has_colors = 32,
    has_tangents = 64,
    analytic = 128,           ///< It is one of the AnalyticShapes, and has no triangles.
    doubled = 256,            ///< All rays pass through the backs of its faces, which have twins.
    moving = 512,             ///< It has a Track, and `space` is where it is in the middle of the exposure.
    has_own_tangents = 1024,  ///< Its tangents came with the mesh, and were not generated from UV set 0.
    deforming = 2048,         ///< Its vertices have motion keys. It is `moving` too.
    hidden_from_camera = 1 << 12,
    casts_no_shadow = 1 << 13,
    shadow_catcher = 1 << 14,
    holdout = 1 << 15,
    curves = 1 << 23,  ///< Its leaves are CurveLeaf records, and `first_vertex_key` is an index into `curve_points`.
  };

  static constexpr uint32_t shape_shift = 16;
  static constexpr uint32_t light_group_shift = 24;

  uint32_t flags;  ///< The upper two bytes hold shape() and light_group().
  uint32_t material;
  uint32_t first_face;    ///< An index into SceneView::faces.
  uint32_t first_vertex;  ///< An index into SceneView::vertices.
  ObjectSpace space;
  uint32_t id;                  ///< Its index in scene order, which may differ from its index in SceneView::objects.
  uint32_t first_vertex_extra;  ///< An index into SceneView::vertex_extras.
  uint32_t first_tangent;       ///< An index into SceneView::tangents.

  // Only if it is deforming: its keys in SceneView::vertex_keys, each of which has all of its vertices.
  uint32_t first_vertex_key;
  uint32_t vertex_count;
  uint32_t vertex_segments;
  float time;  ///< The time of the pose, as in MotionTime.

  TWINRAY_HD bool is(Flag flag) const { return (flags & flag) != 0; }

  /// An analytic shape's index into AnalyticShapes.
  TWINRAY_HD uint32_t shape() const { return flags >> shape_shift & 0x7f; }
  TWINRAY_HD uint32_t light_group() const { return flags >> light_group_shift; }

  /// Whether the camera sees the background in its place.
  TWINRAY_HD bool shows_background() const { return (flags & (shadow_catcher | holdout)) != 0; }
};

/// What only a few features need of an object. The array of these is indexed by Object::id.
struct ObjectExtras {
  uint32_t volume;  ///< If its medium is detailed, this takes the place of the material's.
  uint32_t first_attribute, attribute_count;
  Vec3 size;  ///< The factors from the object's own space to that of its node.
};

/// Values on a mesh that texture graphs read.
struct MeshAttribute {
  static constexpr uint32_t position = 0;

  uint32_t name;  ///< `position`, or a hash of the name.
  uint32_t first_value;
  uint32_t channels;  ///< 1 or 3.
  uint32_t is_per_face;
};

/// The vertex attributes that shading interpolates. The normal is a unit vector, or zero, in the mesh's local space.
struct Vertex {
  Vec3 normal;
  Vec2 uv;
};

/// The vertex attributes that few meshes have, which are stored apart to keep Vertex small.
struct VertexExtras {
  Vec4 color;
  Vec2 second_uv;
};

/// A vertex of a deforming mesh at one of its motion keys.
struct VertexKey {
  Vec3 position, normal;
};

/// A point on a placed shape, with all that a texture lookup needs.
struct SurfacePoint {
  uint32_t object;
  uint32_t primitive;
  Vec3 coordinates;  ///< Barycentric coordinates on a triangle, or the point in local space on an analytic shape.
};

/// A leaf of the TLAS (the top-level BVH): an object that has a BLAS of its own, or an analytic shape.
struct alignas(16) Instance {
  static constexpr uint32_t first_shape = none - 255;

  Bounds bounds;  ///< Its AABB in world space.
  uint32_t root;  ///< The root node of its BLAS; or `first_shape` plus an index into AnalyticShapes.
  uint32_t object;
  Matrix3 local_from_world;
  Vec3 origin;

  TWINRAY_HD bool is_analytic() const { return root >= first_shape; }

  /// Transforms a ray to local space. The direction is not normalised, so distances along the ray do not change.
  TWINRAY_HD Ray to_local(const Ray& ray) const {
    return {local_from_world * (ray.origin - origin), local_from_world * ray.direction, ray.limit};
  }
};

}  // namespace twinray::kernel
