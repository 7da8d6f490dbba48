#include "cuda/diagnosis.h"
#include "cuda/rig.h"
#include "support/devices.h"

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

[[noreturn]] void trace_without(auto array) {
  Rig rig;
  rig.view.*array = {nullptr, (rig.view.*array).size()};
  render_and_exit(rig);
}

using KernelFault = test::GpuTest;

TEST_F(KernelFault, NamesItsStage) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const testing::ExitedWithCode caught(0);
  EXPECT_EXIT(trace_without(&kernel::SceneView::nodes), caught, "failed while finding closest hits.*IllegalAddress");
  EXPECT_EXIT(trace_without(&kernel::SceneView::lights), caught, "failed while shading.*IllegalAddress");
}

}  // namespace
}  // namespace twinray::cuda
