// Launches must stay small, since the driver of a GPU with a display kills a launch that lasts a few seconds.

#include <gtest/gtest.h>

#include "cuda/aov_tracer.h"
#include "cuda/film_resolver.h"
#include "cuda/rig.h"
#include "render/denoise/network.h"
#include "support/devices.h"

namespace {
uint64_t largest_launch = 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's --wrap sets these names.
extern "C" unsigned __real___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);

/// A <<< >>> launch compiles to a call of this function.
extern "C" unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  largest_launch = std::max(largest_launch, uint64_t{grid.x} * block.x);
  return __real___cudaPushCallConfiguration(grid, block, shared, stream);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace twinray::cuda {
namespace {

/// Returns the threads of the largest launch in tracing the AOVs, and of the largest in denoising.
std::pair<uint64_t, uint64_t> largest_launches_for(uint32_t side) {
  Rig rig;
  rig.flattener.update(test::resized(test::scene_at("assets/cornell-box.json"), side, side, 1));
  rig.scene.upload(rig.flattener.flat(), 0, rig.stream);
  const kernel::FilmShape shape{0, 0, side, side, true};
  const DeviceFilm film(rig.memory, shape, rig.stream);
  FilmResolver resolver(rig.memory, rig.stream);

  largest_launch = 0;
  AovTracer aovs(rig.memory, rig.stream);
  aovs.trace(rig.scene.view(), kernel::DenoiserGuides::slices, 1, {});
  const uint64_t for_aovs = std::exchange(largest_launch, 0);
  std::vector<Rgb> pixels(shape.pixels());
  const DeviceBuffer<std::byte> scratch(rig.memory, static_cast<uint32_t>(denoiser::bytes_for_tile(1U << 22)));
  resolver.denoise(shape, {film.view()}, aovs.guides(), {scratch.data(), scratch.size()}, pixels, {});
  return {for_aovs, largest_launch};
}

using LaunchSize = test::GpuTest;

TEST_F(LaunchSize, DoesNotGrowWithTheImage) {
  const auto [aovs, denoising] = largest_launches_for(1600);
  EXPECT_GT(aovs * denoising, 0);
  const auto [larger_aovs, larger_denoising] = largest_launches_for(3200);
  EXPECT_EQ(larger_aovs, aovs);
  EXPECT_LE(larger_denoising, denoising * 33 / 32) << "the smaller image nearly fills one tile";
}

}  // namespace
}  // namespace twinray::cuda
