#pragma once

#include "render/kernel/lights/point_light.h"
#include "render/kernel/lights/sphere_light.h"
#include "render/kernel/lights/sun_light.h"
#include "render/kernel/lights/triangle_light.h"

namespace twinray::kernel {

/// One of the lights that next-event estimation chooses among.
struct alignas(16) Light {
  enum class Kind : uint32_t { triangle, sphere, point, sun };

  union {
    TriangleLight triangle;  ///< The largest comes first, so that `Light{}` clears them all.
    SphereLight sphere;
    PointLight point;
    SunLight sun;
  };
  Kind kind;
  float probability;  ///< Of being chosen.
  uint32_t padding;
};

}  // namespace twinray::kernel
