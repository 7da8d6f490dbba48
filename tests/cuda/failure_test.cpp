#include <iostream>

#include "base/error.h"
#include "cuda/device_film.h"
#include "cuda/device_scene.h"
#include "cuda/diagnosis.h"
#include "cuda/wavefront.h"
#include "render/flatten/flattener.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray::cuda {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;

TEST(Diagnosis, NamesTheCauseAndTheRemedy) {
  EXPECT_EQ(diagnose({.driver_version = 13000}), std::nullopt);
  EXPECT_THAT(diagnose({cudaErrorInsufficientDriver, 0, 13000}),
              Optional(AllOf(HasSubstr("no NVIDIA driver"), HasSubstr("install"))));
  EXPECT_THAT(diagnose({cudaErrorInsufficientDriver, 12040, 13000}),
              Optional(AllOf(HasSubstr("12.4"), HasSubstr("needs 13.0"), HasSubstr("update"))));
  EXPECT_THAT(diagnose({cudaErrorNoDevice, 13000, 13000}), Optional(HasSubstr("nvidia-smi")));
  EXPECT_THAT(diagnose({cudaErrorNoDevice, 13000, 13000, "7"}),
              Optional(AllOf(HasSubstr(R"(CUDA_VISIBLE_DEVICES is "7")"), HasSubstr("unset"))));
  EXPECT_THAT(diagnose({cudaErrorNoKernelImageForDevice, 13000, 13000, std::nullopt, "A100", 80}),
              Optional(AllOf(HasSubstr("A100 (sm_80)"), HasSubstr("-DCMAKE_CUDA_ARCHITECTURES=80"))));
}

/// Traces the Cornell box with one array taken away, prints the error and exits.
[[noreturn]] void trace_without(auto array) {
  Flattener flattener;
  flattener.update(test::resized(test::scene_at("assets/cornell-box.json"), 64, 64, 1));
  const Stream stream = make_stream();
  DeviceMemory memory(0);
  DeviceScene scene(memory);
  scene.upload(flattener.flat(), 0, stream);
  kernel::SceneView view = scene.view();
  view.*array = {nullptr, (view.*array).size()};
  try {
    Wavefront(memory, 4096, 1).trace(view, {0, 4096, 0, 1}, DeviceFilm(memory, 4096, stream).view(), stream);
  } catch (const DeviceError& error) {
    std::cerr << error.what();
  }
  std::_Exit(0);
}

using KernelFault = test::GpuTest;

// A fault ends the process's use of the GPU, so each has a process of its own.
TEST_F(KernelFault, NamesItsStage) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const testing::ExitedWithCode caught(0);
  EXPECT_EXIT(trace_without(&kernel::SceneView::nodes), caught, "failed while finding closest hits.*IllegalAddress");
  EXPECT_EXIT(trace_without(&kernel::SceneView::lights), caught, "failed while shading.*IllegalAddress");
}

}  // namespace
}  // namespace twinray::cuda
