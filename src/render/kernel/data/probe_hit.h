#pragma once

#include "base/math/vector.h"

namespace twinray::kernel {

/// What a ray that is not the camera's finds, such as a lidar's.
struct ProbeHit {
  float distance = infinity;
  Vec3 normal{0};       ///< As in the normal AOV.
  uint32_t object = 0;  ///< As in the object_id AOV.
};

}  // namespace twinray::kernel
