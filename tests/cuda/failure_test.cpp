#include <dlfcn.h>

#include <thread>

#include "cuda/diagnosis.h"
#include "cuda/gpu_backend.h"
#include "cuda/rig.h"
#include "cuda/runtime/scoped_device.h"
#include "support/devices.h"

// No test may make a kernel fault, since that can stall the GPU for other programs too. These tests inject the error
// code that a fault would give, at the call that checks it.

namespace {
cudaError_t injected_status = cudaSuccess;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's --wrap sets these names.
extern "C" cudaError_t __real_cudaStreamSynchronize(cudaStream_t stream);
extern "C" cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream) {
  const cudaError_t status = __real_cudaStreamSynchronize(stream);
  return status == cudaSuccess ? std::exchange(injected_status, cudaSuccess) : status;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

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

TEST(Diagnosis, IsAboutTheChosenCard) {
  EXPECT_THAT(diagnose({cudaErrorNoKernelImageForDevice, 13000, 13000, std::nullopt, "GTX 1080", 61}),
              Optional(AllOf(HasSubstr("too old"), HasSubstr("Turing"), testing::Not(HasSubstr("build again")))));
  EXPECT_THAT(diagnose({.status = cudaErrorInvalidDevice, .driver_version = 13000, .index = 3, .device_count = 2}),
              Optional(HasSubstr("there is no GPU 3: CUDA shows 2")));
  EXPECT_THAT(diagnose({.status = cudaErrorDevicesUnavailable, .driver_version = 13000, .index = 1}),
              Optional(HasSubstr("GPU 1 is full")));
}

/// Simulates a fault in the kernel before the stage `refused`. That stage's launch then fails, here because it has no
/// threads.
template <Stage refused, bool is_overrun = false>
Launch choose_with_failure(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  Launch launch = fast_kernels.choose(stage, batch, multiprocessors);
  if (stage != refused) return launch;
  check(cudaDeviceSynchronize(), "testing");
  injected_status = cudaErrorIllegalAddress;
  batch.fault_report->has_fault = is_overrun;
  batch.fault_report->fault = {{batch.order.data(), 0, 7, 99}, Stage::shade, {5, 3}, 2};
  launch.threads = {0};
  return launch;
}

std::string error_with(const Kernels& kernels) try {
  Rig(kernels).render();
  return "no error";
} catch (const DeviceError& error) {
  return error.what();
}

using InjectedFailure = test::GpuTest;

TEST_F(InjectedFailure, NamesTheKernelThatWasRunning) {
  EXPECT_THAT(error_with({choose_with_failure<Stage::shade>}),
              testing::ContainsRegex("failed while tracing camera rays.*IllegalAddress"));
  EXPECT_THAT(error_with({choose_with_failure<Stage::shadow>}),
              testing::ContainsRegex("failed while shading.*IllegalAddress"));
}

TEST_F(InjectedFailure, AnIndexOutOfRangeIsNamedWithItsSample) {
  EXPECT_THAT(error_with({choose_with_failure<Stage::shadow, true>}),
              testing::ContainsRegex(
                  "index 99 is out of range .*of size 7, while shading at bounce 2 of sample 3 of pixel 5,0"));
}

using CurrentDevice = test::GpuTest;

TEST_F(CurrentDevice, IsLeftAsItWas) {
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  const auto current = [get = reinterpret_cast<decltype(&cuCtxGetCurrent)>(dlsym(driver, "cuCtxGetCurrent"))] {
    CUcontext context = nullptr;
    EXPECT_EQ(get(&context), CUDA_SUCCESS);
    return context;
  };
  const auto use_gpu = [] {
    test::render(test::resized(test::scene_at("assets/cornell-box.json"), 8, 8, 1), Device::gpu);
    allocate(0, 16);
  };
  std::jthread([&] {
    use_gpu();
    EXPECT_EQ(current(), nullptr);
    const ScopedDevice last_device(static_cast<uint32_t>(visible_gpus().size() - 1));
    const CUctx_st* before = current();
    use_gpu();
    EXPECT_NE(before, nullptr);
    EXPECT_EQ(current(), before);
  }).join();
}

}  // namespace
}  // namespace twinray::cuda
