#include "app/viewer/edit/voxel_brush.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace twinray::viewer {
namespace {

/// A sparse grid whose lowest 8^3 voxels are 1.
Grid block_in(UVec3 voxels, const Affine& local_from_index) {
  const auto fill = [](UVec3 /*cell*/, std::span<float> brick) { std::ranges::fill(brick, 1); };
  return {std::make_shared<const VoxelGrid>(VoxelGrid({voxels, 1, local_from_index}, std::array{UVec3(0)}, fill, {}))};
}

TEST(VoxelBrush, ItIsRoundAmongOblongVoxelsAndFadesAtItsRim) {
  const Grid grid = block_in({21, 21, 11}, Affine::scaling({1, 1, 2}));
  const SharedVoxels voxels = painted(grid, {.radius = 8.0f / 22, .softness = 0.5f, .value = Rgb(6)}).voxels;
  EXPECT_EQ(voxels->value_at({14, 10, 5}, 0), 6);
  EXPECT_NEAR(voxels->value_at({16, 10, 5}, 0), 3, 1e-5);
  EXPECT_NEAR(voxels->value_at({10, 10, 8}, 0), 3, 1e-5);
  EXPECT_EQ(voxels->value_at({19, 10, 5}, 0), 0);
  EXPECT_EQ(voxels->value_at({1, 1, 1}, 0), 1);
}

TEST(VoxelBrush, ATurnedOrMirroredGridStaysInItsPlace) {
  for (const Affine& turn : {Affine(), Affine::rotation({0, 1, 0}, 30), Affine::scaling({-1, 1, 1})}) {
    const Affine placement = Affine{.translation = {3, 0, 1}} * turn * Affine::scaling(DVec3(0.25));
    const Grid grid = painted(block_in(UVec3(12), placement), {.softness = 0});
    const Affine after = Affine::from_matrix(grid.matrix) * grid.voxels->shape().local_from_index;
    EXPECT_LT(glm::distance(after.point({2, 5, 11}), placement.point({2, 5, 11})), 1e-5);
    EXPECT_EQ(grid.voxels->value_at(UVec3(5), 0), 0);
  }
}

TEST(VoxelBrush, AGridThatIsTooLargeToSaveIsRefused) {
  EXPECT_THROW(painted(block_in(UVec3(2048), {}), {}), InputError);
}

}  // namespace
}  // namespace twinray::viewer
