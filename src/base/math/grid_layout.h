#pragma once

#include "base/math/scalar.h"

namespace twinray {

// The layout of a sparse voxel grid, which the scene builds and the kernels read. It has three levels. A dense table
// lists the nodes that exist, a node has 8^3 cells, and a cell whose values vary has a brick of 9^3 samples. Bricks
// repeat the samples on their shared faces, so that a trilinear look-up stays within one.
//
// Along each axis, sample i + 1 is voxel i, and the samples beyond the first and the last voxel repeat those.

inline constexpr uint32_t cells_per_node_side = 8;
inline constexpr uint32_t cells_per_node = 8 * 8 * 8;
inline constexpr uint32_t voxels_per_cell_side = 8;
inline constexpr uint32_t brick_side = voxels_per_cell_side + 1;
inline constexpr uint32_t brick_samples = brick_side * brick_side * brick_side;

/// In the table, a node whose values are all 0. In a cell, the brick of one whose values are all equal.
inline constexpr uint32_t absent_from_grid = ~0U;

struct GridCell {
  float least = 0, most = 0;          ///< The bounds of its values, over all channels.
  uint32_t brick = absent_from_grid;  ///< The index of its first value.
};

}  // namespace twinray
