#pragma once

#include "base/math/motion_key.h"
#include "scene/query/placement.h"

namespace twinray {

/// Returns the motion-blur keys of each shape and then of each light. Each gets as many as it takes for linear
/// interpolation to stay within a thousandth of its size of the true motion, or none if it is static. Throws InputError
/// past a limit.
std::vector<std::vector<MotionKey>> find_motion_keys(const Placements& placements, const Shutter& shutter);

/// Returns the mesh with as many keys for its vertices as it takes to stay within a thousandth of its size of the true
/// motion, up to 33. If no vertex moves, it returns the mesh itself. `mesh` is the pose in the middle of the exposure.
SharedMesh with_vertex_keys(const SharedMesh& mesh, const Deformation& deformation, const Shutter& shutter);

/// Throws the error that find_motion_keys() would, if a sample of the scene's nodes shows it to be well past the limit.
/// It is fast however many nodes instancing makes.
void check_motion_keys(const Scene& scene);

/// Returns the world AABB that encloses an object-space box throughout the motion of the keys.
Bounds swept_bounds(std::span<const MotionKey> keys, const Bounds& local_bounds);

}  // namespace twinray
