#pragma once

#include "scene/elements/medium.h"

namespace twinray::viewer {

/// A ball that is painted into a voxel grid. Its sizes are relative to the grid, whatever units that has.
struct VoxelBrush {
  Vec3 center{0.5f};      ///< From 0 to 1 along each of the grid's axes.
  float radius = 0.25f;   ///< As a share of the grid's longest side.
  float softness = 0.5f;  ///< The share of the radius over which it fades out.
  Rgb value{0};           ///< A grid of numbers takes the first channel.
};

/// The most numbers that a painted grid may have, since it is saved as a dense file.
inline constexpr uint64_t max_painted_values = uint64_t{1} << 26;

/// Returns a copy in the same place, with the voxels in the brush's ball blended towards its value. The copy has no
/// file. Throws InputError past `max_painted_values`.
Grid painted(const Grid& grid, const VoxelBrush& brush);

}  // namespace twinray::viewer
