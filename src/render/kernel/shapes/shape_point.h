#pragma once

#include "base/math/vector.h"

namespace twinray::kernel {

/// A point on an analytic shape, in the shape's own space.
struct ShapePoint {
  Vec3 position;
  Vec3 normal;      ///< A unit vector.
  float clearance;  ///< How far off the surface a ray must start so as not to hit it again. See ray_offset.h.
};

/// The distances at which a ray hits an analytic shape. One that is not positive is a miss.
struct ShapeHits {
  float front = 0;
  float back = 0;
};

/// The derivatives of a surface's position by its UVs, in the world. They are not finite where the UVs are degenerate.
struct PositionDerivatives {
  Vec3 dpdu, dpdv;
};

}  // namespace twinray::kernel
