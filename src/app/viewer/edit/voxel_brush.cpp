#include "app/viewer/edit/voxel_brush.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <glm/common.hpp>

#include "base/error.h"

namespace twinray::viewer {

Grid painted(const Grid& grid, const VoxelBrush& brush) {
  const UVec3 voxels = grid.voxels->shape().voxels;
  const uint32_t channels = grid.voxels->shape().channels;
  const Affine& local_from_index = grid.voxels->shape().local_from_index;
  const uint64_t count = uint64_t{voxels.x} * voxels.y * voxels.z * channels;
  if (count > max_painted_values) {
    throw InputError(fmt::format("the grid has {} numbers with its empty voxels, and painting has a limit of {}", count,
                                 max_painted_values));
  }

  const glm::dmat3& axes = local_from_index.linear;
  const DVec3 step(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  const DVec3 center = DVec3(brush.center) * DVec3(voxels) - 0.5;
  const double radius = brush.radius * max_component(Vec3(step * DVec3(voxels)));
  std::vector<float> values(count);
  tbb::parallel_for(0U, voxels.y * voxels.z, [&](uint32_t row) {
    float* value = &values[size_t{row} * voxels.x * channels];
    for (UVec3 voxel(0, row % voxels.y, row / voxels.y); voxel.x < voxels.x; ++voxel.x) {
      const double depth = radius - glm::length(axes * (DVec3(voxel) - center));
      const float share = depth > 0 ? static_cast<float>(glm::smoothstep(0.0, radius * brush.softness, depth)) : 0;
      for (uint32_t channel = 0; channel < channels; ++channel)
        *value++ = glm::mix(grid.voxels->value_at(voxel, channel), brush.value[static_cast<int>(channel)], share);
    }
  });

  // A dense grid fills a box, so any rotation or mirroring in a VDB file moves to the grid's matrix.
  Grid result = grid;
  Bounds box = grid.voxels->bounds();
  if (axes != Affine::scaling(step).linear) {
    box = {Vec3(-0.5f), Vec3(voxels) - 0.5f};
    result.matrix = (Affine::from_matrix(grid.matrix) * local_from_index).to_matrix();
  }
  result.voxels =
      std::make_shared<const VoxelGrid>(VoxelGrid::dense(voxels, channels, box, std::as_bytes(std::span(values)), {}));
  return result;
}

}  // namespace twinray::viewer
