#include "scene/elements/voxel_grid.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.h"
#include "scene/common/limits.h"

namespace twinray {
namespace {

/// Larger values could overflow when they are multiplied by a coefficient.
constexpr float largest_value = 1e18f;

uint32_t place_in_node(UVec3 cell) {
  const UVec3 within = cell % cells_per_node_side;
  return (within.z * cells_per_node_side + within.y) * cells_per_node_side + within.x;
}

void check_bytes(uint64_t bytes) {
  if (bytes > limits::grid_bytes)
    throw InputError(fmt::format("the grid is over the limit of {} GiB", limits::grid_bytes >> 30));
}

/// Lists the cells of a grid for which the test holds.
std::vector<UVec3> cells_where(UVec3 voxels, const auto& test) {
  const UVec3 last = voxels / voxels_per_cell_side;
  std::vector<UVec3> cells;
  for (UVec3 cell(0); cell.z <= last.z; ++cell.z) {
    for (cell.y = 0; cell.y <= last.y; ++cell.y) {
      for (cell.x = 0; cell.x <= last.x; ++cell.x) {
        if (test(cell)) cells.push_back(cell);
      }
    }
  }
  return cells;
}

}  // namespace

void VoxelGrid::check_shape(UVec3 voxels, uint32_t channels) {
  if (channels != 1 && channels != 3) throw InputError(fmt::format("a grid has 1 or 3 channels, not {}", channels));
  if (std::min({voxels.x, voxels.y, voxels.z}) > 0 && std::max({voxels.x, voxels.y, voxels.z}) <= limits::grid_side)
    return;
  throw InputError(fmt::format("a grid of {}x{}x{} voxels is outside the limits of 1 to {} along a side", voxels.x,
                               voxels.y, voxels.z, limits::grid_side));
}

VoxelGrid::VoxelGrid(const Shape& shape, std::span<const UVec3> cells, const ReadBrick& read, Source source)
    : shape_(shape),
      source_(std::move(source)),
      bounds_(shape.local_from_index.bounds({Vec3(-0.5f), Vec3(shape.voxels) - 0.5f})) {
  check_shape(shape.voxels, shape.channels);
  if (!(bounds_.reach() <= limits::coordinate && abs(shape.local_from_index.determinant()) > 1e-36))
    throw InputError("the grid's transform is singular, or reaches too far from the origin");
  const uint32_t brick_size = brick_samples * shape.channels;
  const auto read_clamped = [&](UVec3 cell, std::span<float> brick) {
    read(cell, brick);
    for (float& value : brick) {
      if (!(abs(value) <= largest_value)) throw InputError("a voxel's value is not a number, or is above 1e18");
      value = max(value, 0.0f);
    }
  };

  // The first pass finds the cells' bounds, so that memory is spent only on those that vary.
  std::vector<GridCell> found(cells.size());
  tbb::parallel_for(size_t{0}, cells.size(), [&](size_t index) {
    std::array<float, size_t{3} * brick_samples> room{};
    const std::span brick(room.data(), brick_size);
    read_clamped(cells[index], brick);
    const auto [least, most] = std::ranges::minmax(brick);
    found[index] = {least, most};
  });

  nodes_.assign(size_t{node_counts().x} * node_counts().y * node_counts().z, absent_from_grid);
  uint64_t value_count = 0;
  for (size_t index = 0; index < cells.size(); ++index) {
    GridCell& cell = found[index];
    if (cell.most == 0) continue;
    most_ = max(most_, cell.most);
    if (cell.least < cell.most)
      cell.brick = static_cast<uint32_t>(std::exchange(value_count, value_count + brick_size));
    check_bytes(bytes() + value_count * sizeof(float));
    uint32_t& node = nodes_[node_of(cells[index])];
    if (node == absent_from_grid) {
      node = static_cast<uint32_t>(cells_.size() / cells_per_node);
      cells_.resize(cells_.size() + cells_per_node);
    }
    cells_[node * cells_per_node + place_in_node(cells[index])] = cell;
  }

  values_.resize(value_count);
  tbb::parallel_for(size_t{0}, cells.size(), [&](size_t index) {
    if (found[index].brick != absent_from_grid) read_clamped(cells[index], {&values_[found[index].brick], brick_size});
  });
}

VoxelGrid VoxelGrid::dense(UVec3 voxels, uint32_t channels, const Bounds& box, std::span<const std::byte> values,
                           Source source) {
  check_shape(voxels, channels);
  const uint64_t count = uint64_t{voxels.x} * voxels.y * voxels.z * channels;
  if (values.size() != count * sizeof(float)) {
    throw InputError(fmt::format("{} numbers do not make a grid of {}x{}x{} with {} channels",
                                 values.size() / sizeof(float), voxels.x, voxels.y, voxels.z, channels));
  }
  if (!(min_component(box.size()) > 0)) throw InputError("the grid's upper bounds must be above its lower bounds");
  const auto read = [&](UVec3 cell, std::span<float> brick) {
    float* sample = brick.data();
    const auto voxel = [&](int axis, uint32_t step) -> size_t {
      return clamp(cell[axis] * voxels_per_cell_side + step, 1U, voxels[axis]) - 1;
    };
    for (uint32_t channel = 0; channel < channels; ++channel) {
      for (uint32_t line = 0; line < square(brick_side); ++line) {
        const size_t row = (voxel(2, line / brick_side) * voxels.y + voxel(1, line % brick_side)) * voxels.x;
        for (uint32_t x = 0; x < brick_side; ++x)
          std::memcpy(sample++, &values[((row + voxel(0, x)) * channels + channel) * sizeof(float)], sizeof(float));
      }
    }
  };
  const DVec3 step = (DVec3(box.upper) - DVec3(box.lower)) / DVec3(voxels);
  VoxelGrid grid({voxels, channels, {Affine::scaling(step).linear, DVec3(box.lower) + step / 2.0}},
                 cells_where(voxels, [](UVec3 /*cell*/) { return true; }), read, std::move(source));
  grid.bounds_ = box;
  return grid;
}

VoxelGrid VoxelGrid::mapped(const std::function<Rgb(float)>& function) const {
  const auto read = [&](UVec3 place, std::span<float> brick) {
    const GridCell cell = cell_at(place);
    for (uint32_t sample = 0; sample < brick_samples; ++sample) {
      const Rgb color = function(cell.brick == absent_from_grid ? cell.least : values_[cell.brick + sample]);
      for (int channel = 0; channel < 3; ++channel) brick[channel * brick_samples + sample] = color[channel];
    }
  };
  return {{shape_.voxels, 3, shape_.local_from_index},
          cells_where(shape_.voxels, [&](UVec3 cell) { return cell_at(cell).most > 0; }),
          read,
          {}};
}

float VoxelGrid::value_at(UVec3 voxel, uint32_t channel) const {
  const GridCell cell = cell_at(voxel / voxels_per_cell_side);
  if (cell.brick == absent_from_grid) return cell.least;
  const UVec3 sample = voxel % voxels_per_cell_side + 1U;
  return values_[cell.brick + ((channel * brick_side + sample.z) * brick_side + sample.y) * brick_side + sample.x];
}

size_t VoxelGrid::node_of(UVec3 cell) const {
  const UVec3 node = cell / cells_per_node_side;
  return (size_t{node.z} * node_counts().y + node.y) * node_counts().x + node.x;
}

GridCell VoxelGrid::cell_at(UVec3 cell) const {
  const uint32_t node = nodes_[node_of(cell)];
  return node == absent_from_grid ? GridCell() : cells_[node * cells_per_node + place_in_node(cell)];
}

}  // namespace twinray
