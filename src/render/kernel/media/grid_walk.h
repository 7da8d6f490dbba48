#pragma once

#include "render/kernel/data/scene_view.h"
#include "render/kernel/sampling/sampler.h"

namespace twinray::kernel {

/// Interpolates a cell's values at a point, which is in cells from that cell's lower corner.
TWINRAY_HD Rgb value_in_cell(const SceneView& scene, const SparseGrid& grid, const GridCell& cell, Vec3 point) {
  if (cell.brick == absent_from_grid) return Rgb(cell.least);
  point = clamp_to_unit(point) * static_cast<float>(voxels_per_cell_side);
  const UVec3 corner(min(point, Vec3(voxels_per_cell_side - 1)));
  Vec3 fraction = point - Vec3(corner);
  if (grid.is_nearest != 0) fraction = each_channel(fraction, [](float part) { return part < 0.5f ? 0.0f : 1.0f; });

  const auto channel = [&](uint32_t number) {
    const uint32_t first = grid.first_value + cell.brick + number * brick_samples +
                           (corner.z * brick_side + corner.y) * brick_side + corner.x;
    const auto row = [&](uint32_t index) {
      return interpolate(scene.grid_values[index], scene.grid_values[index + 1], fraction.x);
    };
    const auto slice = [&](uint32_t index) { return interpolate(row(index), row(index + brick_side), fraction.y); };
    return interpolate(slice(first), slice(first + square(brick_side)), fraction.z);
  };
  const float first = channel(0);
  return grid.channels == 1 ? Rgb(first) : Rgb(first, channel(1), channel(2));
}

/// The index in SceneView::grid_cells of a cell within the grid, or `none` if its whole node is empty.
TWINRAY_HD uint32_t index_of_cell(const SceneView& scene, const SparseGrid& grid, UVec3 cell) {
  constexpr uint32_t side = cells_per_node_side;
  const uint32_t node =
      scene.grid_nodes[grid.first_node + (cell.z / side * grid.nodes.y + cell.y / side) * grid.nodes.x + cell.x / side];
  if (node == absent_from_grid) return none;
  return grid.first_cell + node * cells_per_node + (cell.z % side * side + cell.y % side) * side + cell.x % side;
}

/// A grid's value at a point of the world. Outside its bounds, it is that of the nearest point within them.
TWINRAY_HD_SHARED Rgb value_in_grid(const SceneView& scene, const SparseGrid& grid, Vec3 position) {
  const Vec3 point = min(max(grid.cells_from_world * (position - grid.origin), SparseGrid::lower()), grid.upper());
  const uint32_t index = index_of_cell(scene, grid, UVec3(point));
  return index == none ? Rgb(0) : value_in_cell(scene, grid, scene.grid_cells[index], point - Vec3(UVec3(point)));
}

/// Visits the cells along a ray that are not all 0, in order. It is a DDA (digital differential analyser) that crosses
/// an empty node in one step.
class GridWalk {
 public:
  /// Covers the ray from `start` to `end`, which like all distances here are in units of its direction.
  TWINRAY_HD GridWalk(const SceneView& scene, const SparseGrid& grid, const Ray& ray, float start, float end)
      : scene_(scene),
        grid_(grid),
        origin_(grid.cells_from_world * (ray.origin - grid.origin)),
        direction_(grid.cells_from_world * ray.direction),
        inverse_(PreparedRay(origin_, direction_).inverse_direction),
        last_(grid.voxels / voxels_per_cell_side) {
    const Vec3 lower = (SparseGrid::lower() - origin_) * inverse_;
    const Vec3 upper = (grid.upper() - origin_) * inverse_;
    end_ = max(max_component(min(lower, upper)), start);
    limit_ = min(min_component(max(lower, upper)), end);
    next_ = cell_at(end_, UVec3(0), last_);
  }

  /// Moves to the next cell, and returns whether there is one.
  TWINRAY_HD bool next() {
    while (end_ < limit_) {
      start_ = end_;
      corner_ = Vec3(next_);
      const uint32_t index = index_of_cell(scene_, grid_, next_);
      leave_block(index == none ? cells_per_node_side : 1);
      if (index == none) continue;
      cell_ = scene_.grid_cells[index];
      if (cell_.most > 0) return true;
    }
    return false;
  }

  TWINRAY_HD const GridCell& cell() const { return cell_; }
  TWINRAY_HD float start() const { return start_; }
  TWINRAY_HD float end() const { return end_; }

  /// How many voxels the ray crosses in a unit of distance.
  TWINRAY_HD float voxel_rate() const { return length(direction_) * voxels_per_cell_side; }

  /// The value at a distance within the present cell.
  TWINRAY_HD Rgb value_at(float distance) const {
    return value_in_cell(scene_, grid_, cell_, multiply_add(direction_, distance, origin_) - corner_);
  }

 private:
  TWINRAY_HD UVec3 cell_at(float distance, UVec3 lowest, UVec3 highest) const {
    return {min(max(multiply_add(direction_, distance, origin_), Vec3(lowest)), Vec3(highest))};
  }

  /// Steps out of the aligned block of cells that holds the next one. No coordinate ever goes back, so the walk ends
  /// whatever the rounding.
  TWINRAY_HD void leave_block(uint32_t side) {
    const UVec3 first = next_ & ~(side - 1);
    UVec3 lowest = next_;
    UVec3 highest = next_;
    Vec3 exits;
    TWINRAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const bool rises = inverse_[axis] > 0;
      exits[axis] = (static_cast<float>(rises ? first[axis] + side : first[axis]) - origin_[axis]) * inverse_[axis];
      if (rises) highest[axis] = min(first[axis] + side - 1, last_[axis]);
      if (!rises) lowest[axis] = first[axis];
    }
    const int leaving = exits.x <= min(exits.y, exits.z) ? 0 : (exits.y <= exits.z ? 1 : 2);
    end_ = clamp(min_component(exits), start_, limit_);
    if (side > 1) next_ = cell_at(end_, lowest, highest);
    TWINRAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis != leaving) continue;
      next_[axis] = inverse_[axis] > 0 ? first[axis] + side : first[axis] - 1;
      if (next_[axis] > last_[axis]) limit_ = end_;
    }
  }

  const SceneView& scene_;
  const SparseGrid& grid_;
  Vec3 origin_, direction_, inverse_;
  UVec3 last_;
  UVec3 next_{0};
  float limit_ = 0;

  GridCell cell_;
  Vec3 corner_{0};
  float start_ = 0, end_ = 0;
};

/// The tentative collisions of residual tracking (Novák, Selle and Jarosz, 2014). In each cell, the least density is
/// dealt with in closed form, and the collisions are at the rate of a majorant of the rest.
class Collisions {
 public:
  /// `extinction` is that of the densest channel at a density of 1, and `first` the optical depth of the first flight.
  TWINRAY_HD Collisions(const GridWalk& walk, float extinction, float first)
      : extinction_(extinction), most_range_(most_depth_of_voxel * walk.voxel_rate() / extinction), flight_(first) {}

  /// Calls collide(distance, share) for those in the walk's cell before `end`, until that returns true. `share` is the
  /// residual density over its bound. Returns whether it was stopped.
  template <typename Collide>
  TWINRAY_HD bool in_cell(const GridWalk& walk, float end, RandomStream& random, Collide collide) {
    const float range = min(walk.cell().most - walk.cell().least, most_range_);
    const float rate = range * extinction_;
    if (!(rate > 0x1p-100f)) return false;
    const float depth = min(rate * (end - walk.start()), 2 * voxels_per_cell_side * most_depth_of_voxel);
    while (flight_ < depth) {
      const float distance = walk.start() + flight_ / rate;
      if (collide(distance, clamp_to_unit((walk.value_at(distance) - walk.cell().least) / range))) return true;
      flight_ += random.next_exponential();
    }
    flight_ -= depth;
    return false;
  }

  /// Returns the factor by which the limit on the residual thins the medium at a distance in the walk's cell.
  TWINRAY_HD float thinning_at(const GridWalk& walk, float distance) const {
    if (walk.cell().most - walk.cell().least <= most_range_) return 1;
    const float kept = walk.cell().least + most_range_;
    return kept / max(max_component(walk.value_at(distance)), kept);
  }

  /// Whether that factor can be below 1 anywhere in the walk's grid.
  TWINRAY_HD bool may_thin(const SparseGrid& grid) const { return grid.most > most_range_; }

 private:
  /// A denser residual is cut down to this optical depth, which is opaque anyway. That bounds the time of a walk.
  static constexpr float most_depth_of_voxel = 128;

  float extinction_;
  float most_range_;
  float flight_;
};

}  // namespace twinray::kernel
