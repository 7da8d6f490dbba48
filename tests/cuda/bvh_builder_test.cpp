#include <gtest/gtest.h>

#include "cuda/bvh_builder.h"
#include "cuda/gpu_backend.h"
#include "render/bvh/boxes.h"
#include "support/gpu_skipping.h"

namespace twinray::test {
namespace {

class BvhOnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto problem = cuda::find_problem()) TWINRAY_SKIP_FOR_GPU(*problem);
  }
};

TEST_F(BvhOnGpu, MatchesTheCpuBvhByteForByte) {
  for (const std::vector<Bounds>& boxes : awkward_boxes(100'000)) {
    for (const SahCosts costs : {SahCosts{}, SahCosts{.primitive = 1, .primitives_per_slot = 1}}) {
      const auto gpu = cuda::make_gpu_backend({});
      EXPECT_TRUE(are_identical(gpu->build_bvh(boxes, costs), build_bvh(boxes, costs)));
      EXPECT_GT(gpu->peak_gpu_memory(), 0) << "it was built on the host";
      EXPECT_LE(gpu->peak_gpu_memory(), boxes.size() * cuda::building_bytes_per_box);
    }
  }
}

TEST_F(BvhOnGpu, IsBuiltOnTheCpuUnderATightMemoryCap) {
  const std::vector<Bounds> boxes = scattered_boxes(100'000);
  const auto gpu = cuda::make_gpu_backend({.memory_cap = 1 << 20});
  EXPECT_TRUE(are_identical(gpu->build_bvh(boxes, {}), build_bvh(boxes)));
}

}  // namespace
}  // namespace twinray::test
