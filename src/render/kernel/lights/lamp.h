#pragma once

#include "render/kernel/lights/light_query.h"
#include "render/kernel/sampling/warp.h"

// Lamps are lights that have a size but no surface. A ray that passes through one gains its light and goes on, so they
// cast no shadows. Besides the functions of every light, each kind has intersect(scene, ray), for a ray with a unit
// direction.

namespace twinray::kernel {

/// A lamp counts as lying at this fraction of its distance, so that a wall does not hide one that lies in its plane.
inline constexpr float just_before_lamp = 1 - 0x1p-13f;

struct LampHit {
  float distance = 0;
  Rgb radiance{0};
  float pdf = 0;  ///< With which the lamp's sample() gives this direction.
};

/// A node of the BVH over the lamps. The nodes are in depth-first order, so a traversal needs no stack.
struct LampNode {
  Vec3 center;
  float radius;
  uint32_t next;   ///< The first node after all that lie below this one.
  uint32_t light;  ///< It is `none` unless this is a leaf.

  TWINRAY_HD bool may_be_hit(const Ray& ray) const {
    const Vec3 to_center = center - ray.origin;
    const float along = dot(to_center, ray.direction);
    const float reach = fma(abs(along), 0x1p-12f, radius);
    return along > -reach && along - reach < ray.limit &&
           length_squared(cross(to_center, ray.direction)) <= square(reach);
  }
};

/// The light group of the environment and of its sky's sun.
inline constexpr uint8_t environment_group = 0;

/// What a light that is no emitting shape has beside its kind's parameters.
struct LightOptions {
  uint8_t group;  ///< Its light group.
  bool is_camera_visible;
  bool casts_no_shadows;
  uint8_t padding;
};

}  // namespace twinray::kernel
