#pragma once

#include <array>
#include <cstdint>

namespace twinray::io {

// What twinray-vdb writes for a grid: a BlockStreamHeader, and then any number of blocks.

struct BlockStreamHeader {
  std::array<double, 16> world_from_index;  ///< Column by column.
  uint64_t channels;
};

/// It is followed by its floats, in which a voxel's channels are together, and then Z varies fastest, as in OpenVDB.
struct VoxelBlock {
  static constexpr int32_t side = 8;

  std::array<int32_t, 3> origin;  ///< The index of its lowest voxel, which is a multiple of the side.
  uint32_t voxels;                ///< 512, or 1 if they are all the same.
};

}  // namespace twinray::io
