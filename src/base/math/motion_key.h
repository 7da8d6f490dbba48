#pragma once

#include "base/math/vector.h"

namespace twinray {

/// The transform of something that moves, at one of the times that divide the exposure evenly.
struct MotionKey {
  Matrix3 linear;
  Vec3 origin;

  bool operator==(const MotionKey&) const = default;
};

}  // namespace twinray
