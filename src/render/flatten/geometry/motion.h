#pragma once

#include "render/flatten/storage/flat_scene.h"
#include "scene/query/placement.h"

namespace twinray {

/// The way that a shape or a lamp takes during the exposure. It is valid until the next flatten_motion().
struct Course {
  uint32_t track = 0;
  std::span<const MotionKey> keys;

  static Course of(uint32_t track, const FlatArrays& arrays);

  bool moves() const { return !keys.empty(); }

  /// Encloses a box of its own space all the way.
  Bounds sweep(const Bounds& own) const;
};

/// Makes the tracks, each with as many keys as it takes to stay within a thousandth of its shape's size of the true
/// motion. Throws InputError past a limit.
void flatten_motion(const Placements& placements, const Shutter& shutter, FlatArrays& arrays);

}  // namespace twinray
