#include "render/flatten/shading/grid_store.h"

#include <fmt/format.h>

#include <set>

#include "base/error.h"
#include "base/image/color/blackbody.h"
#include "scene/common/limits.h"

namespace twinray {
namespace {

/// Returns the grid of a black body's glow. Its luminance is (T / 1000 K)^4, as by the Stefan-Boltzmann law, less that
/// at the Draper point, where things begin to glow.
VoxelGrid glow_of(const VoxelGrid& temperatures, float kelvins) {
  constexpr float coldest = 800;
  constexpr uint32_t steps = 512;
  // The table is even in 1 / T, over which the colour changes smoothly.
  std::array<Rgb, steps + 1> colors{};
  for (uint32_t index = 0; index <= steps; ++index)
    colors[index] = blackbody_color(min(coldest * steps / (index + 1e-9), 1e5));
  return temperatures.mapped([&](float value) {
    const float temperature = min(value * kelvins, 1e6f);
    if (!(temperature > coldest)) return Rgb(0);
    const float position = coldest * steps / temperature;
    const auto index = min(static_cast<uint32_t>(position), steps - 1);
    return interpolate(colors[index], colors[index + 1], position - static_cast<float>(index)) *
           (square(square(temperature / 1000)) - square(square(coldest / 1000)));
  });
}

}  // namespace

std::array<std::pair<const Grid*, float>, 3> GridStore::uses_of(const Medium& medium) {
  static const Grid absent;
  std::pair glow(medium.emission_grid ? &medium.emission_grid : &medium.grid, 0.0f);
  if (medium.temperature_grid) glow = {&medium.temperature_grid, medium.kelvins};
  return {{{&medium.grid, 0}, {&medium.albedo_grid, 0}, is_zero(medium.emission) ? std::pair(&absent, 0.0f) : glow}};
}

void GridStore::update(std::span<const Medium* const> media) {
  std::vector<Key> wanted;
  for (const Medium* medium : media) {
    for (const auto& [grid, kelvins] : uses_of(*medium)) {
      if (*grid) wanted.emplace_back(grid->voxels, kelvins);
    }
  }
  const std::set kept(wanted.begin(), wanted.end());
  std::erase_if(entries_, [&](const auto& item) {
    if (kept.contains(item.first)) return false;
    nodes_.release(item.second.nodes);
    cells_.release(item.second.cells);
    values_.release(item.second.values);
    return true;
  });
  for (const Key& key : wanted) {
    if (!entries_.contains(key))
      entries_[key] = key.second > 0 ? store(glow_of(*key.first, key.second)) : store(*key.first);
  }
}

GridStore::Entry GridStore::store(const VoxelGrid& grid) {
  if (uint64_t{values_.array().size()} * sizeof(float) + uint64_t{cells_.array().size()} * sizeof(GridCell) +
          grid.bytes() >
      limits::grid_bytes)
    throw InputError(fmt::format("the scene's grids are over the limit of {} GiB", limits::grid_bytes >> 30));
  const auto copy = [](auto& pool, auto items) {
    const Run run = pool.allocate(static_cast<uint32_t>(items.size()));
    pool.array().write(run, [&](uint32_t index) { return items[index]; });
    return run;
  };
  return {copy(nodes_, grid.nodes()), copy(cells_, grid.cells()), copy(values_, grid.values()), grid.shape().channels,
          grid.most()};
}

kernel::VolumeDetail GridStore::detail_of(const Medium& medium, const Affine& world_from_node) const {
  const auto place = [&](std::pair<const Grid*, float> use) -> kernel::SparseGrid {
    const Grid& grid = *use.first;
    if (!grid) return {};
    const Entry& entry = entries_.at({grid.voxels, use.second});
    const Affine index_from_cells{glm::dmat3(voxels_per_cell_side), DVec3(-1)};
    const Affine world_from_cells =
        world_from_node * Affine::from_matrix(grid.matrix) * grid.voxels->shape().local_from_index * index_from_cells;
    return {rows_of(glm::inverse(world_from_cells.linear)),
            world_from_cells.translation,
            grid.voxels->shape().voxels,
            grid.voxels->node_counts(),
            entry.nodes.first,
            entry.cells.first,
            entry.values.first,
            entry.channels,
            grid.filter == TexelFilter::nearest ? 1U : 0U,
            entry.most};
  };
  const auto [density, albedo, glow] = uses_of(medium);
  return {place(density), place(albedo), place(glow), medium.emission};
}

}  // namespace twinray
