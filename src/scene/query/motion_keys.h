#pragma once

#include "base/math/motion_key.h"
#include "scene/query/placement.h"

namespace twinray {

/// For each shape and then each lamp: as many keys as it takes to stay within a thousandth of the shape's size of the
/// true motion, or none if it holds still. Throws InputError past a limit.
std::vector<std::vector<MotionKey>> find_motion_keys(const Placements& placements, const Shutter& shutter);

/// Throws the error that find_motion_keys() would, if a sample of the scene's nodes shows it to be well past the limit.
/// It takes a moment however many nodes instancing makes.
void check_motion_keys(const Scene& scene);

/// Encloses a box of a shape's own space all the way through its keys.
Bounds sweep_of(std::span<const MotionKey> keys, const Bounds& own);

}  // namespace twinray
