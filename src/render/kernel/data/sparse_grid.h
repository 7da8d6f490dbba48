#pragma once

#include "base/math/grid_layout.h"
#include "base/math/vector.h"

namespace twinray::kernel {

/// A voxel grid where it is placed in the world. base/math/grid_layout.h describes its arrays.
struct SparseGrid {
  /// The map from the world to the grid's space, whose unit is a cell.
  Matrix3 cells_from_world;
  Vec3 origin;

  UVec3 voxels;
  UVec3 nodes;
  uint32_t first_node, first_cell, first_value;
  uint32_t channels;  ///< 1 or 3; or 0 if there is no grid.
  uint32_t is_nearest;
  float most;  ///< The largest of its values.

  TWINRAY_HD explicit operator bool() const { return channels != 0; }

  // Its bounds in its own space. It is 0 outside them.
  TWINRAY_HD static Vec3 lower() { return Vec3(0.5f / voxels_per_cell_side); }
  TWINRAY_HD Vec3 upper() const { return (Vec3(voxels) + 0.5f) * (1.0f / voxels_per_cell_side); }

  TWINRAY_HD bool contains(Vec3 position) const {
    const Vec3 point = cells_from_world * (position - origin);
    return min_component(point - lower()) >= 0 && min_component(upper() - point) >= 0;
  }
};

/// What a Volume has that `is_detailed`.
struct VolumeDetail {
  SparseGrid density;  ///< It multiplies both coefficients.
  SparseGrid albedo;   ///< It multiplies the light that is scattered.
  SparseGrid glow;     ///< It multiplies the emission.
  Rgb emission;        ///< The radiance that a ray gains in a metre.
  uint32_t light_group;

  /// If the volume has motion blur, the track of its shape, and the grids are in that shape's space. Otherwise `none`.
  uint32_t track = none;
};

}  // namespace twinray::kernel
