#pragma once

#include <map>

#include "render/flatten/storage/flat_scene.h"
#include "render/flatten/storage/pool.h"
#include "scene/elements/medium.h"

namespace twinray {

/// Flattens the grids of media. Their values stay in place for as long as some medium uses them, and so are uploaded
/// only once.
class GridStore {
 public:
  explicit GridStore(FlatArrays& arrays)
      : nodes_(arrays.grid_nodes), cells_(arrays.grid_cells), values_(arrays.grid_values) {}

  /// Drops the grids that none of these media uses, and adds the new ones. Throws InputError past the limit.
  void update(std::span<const Medium* const> media);

  /// The medium must be one of those. `world_from_node` is the transform of the node that has it.
  kernel::VolumeDetail detail_of(const Medium& medium, const Affine& world_from_node) const;

 private:
  /// A grid, and the kelvins for each of its units if it is stored as a black body's glow, or else 0.
  using Key = std::pair<SharedVoxels, float>;

  struct Entry {
    Run nodes, cells, values;
    uint32_t channels;
    float most;
  };

  /// The grids of a medium's density, albedo and emission, each with the kelvins of its Key.
  static std::array<std::pair<const Grid*, float>, 3> uses_of(const Medium& medium);

  Entry store(const VoxelGrid& grid);

  Pool<uint32_t> nodes_;
  Pool<GridCell> cells_;
  Pool<float> values_;
  std::map<Key, Entry> entries_;
};

}  // namespace twinray
