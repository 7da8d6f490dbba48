#pragma once

#include "base/math/vector.h"

namespace twinray {

/// A motion-blur key: the transform of a moving object at one of several evenly spaced times while the shutter is open.
struct MotionKey {
  Matrix3 linear;
  Vec3 origin;

  bool operator==(const MotionKey&) const = default;
};

}  // namespace twinray
