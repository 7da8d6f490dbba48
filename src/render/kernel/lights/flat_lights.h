#pragma once

#include "base/math/triangle.h"
#include "render/kernel/data/object.h"
#include "render/kernel/lights/light_sample.h"
#include "render/kernel/sampling/warp.h"

// Emitting shapes that are a Panel. The samples are for radiance 1.

namespace twinray::kernel {

/// The triangle is in the world.
TWINRAY_HD LightSample sample_triangle_light(const Panel& panel, const Triangle& triangle, Vec3 from, Vec2 random,
                                             bool both_sides) {
  const Vec2 weights = sample_triangle(random);
  const Vec3 to_point = multiply_add(triangle.b - triangle.a, weights.x,
                                     multiply_add(triangle.c - triangle.a, weights.y, triangle.a - from));
  return panel.sample(from, to_point, {1 - weights.x - weights.y, weights}, both_sides);
}

TWINRAY_HD LightSample sample_disk_light(const Panel& panel, const ObjectSpace& space, Vec3 from, Vec2 random,
                                         bool both_sides) {
  const Vec2 on_disk = sample_disk(random);
  const Vec3 point(on_disk.x, 0, on_disk.y);
  return panel.sample(from, space.linear * point + (space.origin - from), point, both_sides);
}

}  // namespace twinray::kernel
