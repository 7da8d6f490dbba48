#include <gtest/gtest.h>

#include "cuda/bvh_builder.h"
#include "cuda/gpu_backend.h"
#include "cuda/runtime/arena.h"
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

TEST_F(BvhOnGpu, ItsArenaReusesGapsAndAllocatesWhatDoesNotFit) {
  using Bytes = cuda::Arena::Array<std::byte>;
  cuda::DeviceMemory memory(0);
  cuda::Arena arena(memory, 4096);
  Bytes first(arena, 1000);
  const Bytes second(arena, 2000);
  const std::byte* const start = first.data();
  EXPECT_EQ(second.data(), start + 1024);
  first = {};
  EXPECT_EQ(Bytes(arena, 900).data(), start);
  EXPECT_EQ(memory.peak(), 4096);
  const Bytes too_large(arena, 2000);
  EXPECT_EQ(memory.peak(), 4096 + 2048);
}

TEST_F(BvhOnGpu, IsBuiltOnTheCpuUnderATightMemoryCap) {
  const std::vector<Bounds> boxes = scattered_boxes(100'000);
  const auto gpu = cuda::make_gpu_backend({.memory_cap = 1 << 20});
  EXPECT_TRUE(are_identical(gpu->build_bvh(boxes, {}), build_bvh(boxes)));
}

}  // namespace
}  // namespace twinray::test
