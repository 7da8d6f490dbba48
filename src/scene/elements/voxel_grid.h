#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/math/affine.h"
#include "base/math/grid_layout.h"

namespace twinray {

/// A grid of numbers or colours, stored sparsely as base/math/grid_layout.h describes. It never changes: media and
/// copies of a scene share it. Its values are never negative, and it is 0 beyond the outer faces of its voxels.
class VoxelGrid {
 public:
  struct Shape {
    UVec3 voxels;
    uint32_t channels;        ///< 1 or 3.
    Affine local_from_index;  ///< The centres of the voxels are at whole indices.
  };

  /// Where it came from, for saving.
  struct Source {
    std::filesystem::path path;  ///< It is absolute, or empty if there is no file.
    std::string name;            ///< Of the grid within that file, if one was chosen.
    std::string file_bytes;      ///< They are kept only if the grid is not dense, and so cannot be written as a .vol.
    std::string extension = ".vol";
  };

  /// Gives the samples of a cell's brick, with X varying fastest and then Y, Z and the channel.
  using ReadBrick = std::function<void(UVec3 cell, std::span<float> brick)>;

  /// `cells` must list, once each, all that have a value above 0. Throws InputError past a limit, or for a value that
  /// is not finite. Negative values become 0.
  VoxelGrid(const Shape& shape, std::span<const UVec3> cells, const ReadBrick& read, Source source);

  /// Makes a grid that fills a box, from floats in which a voxel's channels are together, and then X varies fastest.
  /// They need not be aligned.
  static VoxelGrid dense(UVec3 voxels, uint32_t channels, const Bounds& box, std::span<const std::byte> values,
                         Source source);

  /// Throws InputError if no grid can have this size.
  static void check_shape(UVec3 voxels, uint32_t channels);

  /// Returns a grid of colours, which are a function of this one's first channel. That must keep 0 as it is.
  VoxelGrid mapped(const std::function<Rgb(float)>& function) const;

  const Shape& shape() const { return shape_; }
  const Source& source() const { return source_; }

  /// The box of a dense grid, or else an AABB, in the grid's local space.
  const Bounds& bounds() const { return bounds_; }
  float most() const { return most_; }
  float value_at(UVec3 voxel, uint32_t channel) const;

  UVec3 node_counts() const { return shape_.voxels / (voxels_per_cell_side * cells_per_node_side) + 1U; }
  std::span<const uint32_t> nodes() const { return nodes_; }
  std::span<const GridCell> cells() const { return cells_; }
  std::span<const float> values() const { return values_; }
  uint64_t bytes() const { return nodes().size_bytes() + cells().size_bytes() + values().size_bytes(); }

 private:
  size_t node_of(UVec3 cell) const;
  GridCell cell_at(UVec3 cell) const;

  Shape shape_;
  Source source_;
  Bounds bounds_;
  float most_ = 0;
  std::vector<uint32_t> nodes_;
  std::vector<GridCell> cells_;
  std::vector<float> values_;
};

using SharedVoxels = std::shared_ptr<const VoxelGrid>;

}  // namespace twinray
