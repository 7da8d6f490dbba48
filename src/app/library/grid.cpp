#include <fmt/format.h>

#include "app/library/state.h"
#include "scene/io/formats/voxels/voxel_file.h"

namespace twinray::v1 {

Grid::Grid(std::span<const float> values, const GridShape& shape) {
  check_processor();
  const UVec3 voxels(shape.voxels[0], shape.voxels[1], shape.voxels[2]);
  const Bounds box{{shape.lower[0], shape.lower[1], shape.lower[2]}, {shape.upper[0], shape.upper[1], shape.upper[2]}};
  with_public_errors([&] { VoxelGrid::check_shape(voxels, shape.channels); });
  if (values.size() != size_t{voxels.x} * voxels.y * voxels.z * shape.channels)
    throw InputError(fmt::format("{} values do not make a grid of {}x{}x{} with {} channels", values.size(), voxels.x,
                                 voxels.y, voxels.z, shape.channels));
  if (!is_finite(box.size()) || !(min_component(box.size()) > 0))
    throw InputError("a grid's box must be finite, with each upper bound above the lower");
  state_ = with_public_errors([&] {
    return std::make_shared<const State>(State{
        std::make_shared<const VoxelGrid>(VoxelGrid::dense(voxels, shape.channels, box, std::as_bytes(values), {}))});
  });
}

Grid Grid::from_bytes(std::string_view bytes) {
  check_processor();
  return Grid(with_public_errors(
      [&] { return std::make_shared<const State>(State{std::make_shared<const VoxelGrid>(io::decode_vol(bytes))}); }));
}

std::string Grid::to_bytes() const { return io::encode_voxels(*state_->voxels); }

}  // namespace twinray::v1
