// These mocks simulate a machine with three GPUs, of which GPU 0 is full. The linker redirects CUDA's calls to them.

#include <cuda_runtime.h>
#include <gmock/gmock.h>

#include <set>

#include "base/error.h"
#include "cuda/gpu_backend.h"

namespace {

int current_device = 0;
std::set<int> devices_with_a_context;

cudaError_t use_current_device() {
  devices_with_a_context.insert(current_device);
  return current_device == 0 ? cudaErrorDevicesUnavailable : cudaSuccess;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's --wrap sets these names.
extern "C" {

cudaError_t __wrap_cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t __wrap_cudaGetDeviceCount(int* count) {
  *count = 3;
  return cudaSuccess;
}

cudaError_t __wrap_cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  properties->major = 9;
  properties->uuid.bytes[0] = static_cast<char>(device);
  return device < 3 ? cudaSuccess : cudaErrorInvalidDevice;
}

/// CUDA 12 gives cudaGetDeviceProperties this name.
cudaError_t __wrap_cudaGetDeviceProperties_v2(cudaDeviceProp* properties, int device) {
  return __wrap_cudaGetDeviceProperties(properties, device);
}

cudaError_t __wrap_cudaSetDevice(int device) {
  current_device = device;
  return use_current_device();
}

cudaError_t __wrap_cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, const void* /*kernel*/) {
  return use_current_device();
}

cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = nullptr;
  return use_current_device();
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace twinray::cuda {
namespace {

class DeviceChoice : public testing::Test {
  void SetUp() override {
    current_device = 0;
    devices_with_a_context.clear();
  }
};

TEST_F(DeviceChoice, ListingTheCardsTouchesNone) {
  const std::vector<std::string> uuids = visible_gpus();
  EXPECT_EQ(std::set(uuids.begin(), uuids.end()).size(), 3);
  EXPECT_THAT(devices_with_a_context, testing::IsEmpty());
}

TEST_F(DeviceChoice, OnlyTheChosenCardIsTouched) {
  EXPECT_EQ(find_problem(1), std::nullopt);
  EXPECT_NE(make_gpu_backend({.index = 1}), nullptr);
  EXPECT_THAT(devices_with_a_context, testing::ElementsAre(1));
}

TEST_F(DeviceChoice, AFullOrAbsentCardIsRefusedAndNoOtherIsTried) {
  EXPECT_THAT(find_problem(0), testing::Optional(testing::HasSubstr("GPU 0 is full")));
  EXPECT_THROW(make_gpu_backend({.index = 3}), DeviceError);
  EXPECT_THAT(devices_with_a_context, testing::ElementsAre(0));
}

}  // namespace
}  // namespace twinray::cuda
