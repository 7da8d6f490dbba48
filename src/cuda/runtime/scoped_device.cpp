#include "cuda/runtime/scoped_device.h"

#include <dlfcn.h>

namespace twinray::cuda {
namespace {

/// Looks up a function of the driver API, or returns null if there is no driver. ScopedDevice restores the context
/// through that API because cudaSetDevice() would create a context on the earlier device, which by default is GPU 0
/// whether or not anything has used it.
template <typename Function>
Function* from_driver(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return driver == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(driver, name));
}

}  // namespace

ScopedDevice::ScopedDevice(uint32_t index) {
  static auto* const get_context = from_driver<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  if (get_context == nullptr || get_context(&earlier_) != CUDA_SUCCESS) earlier_ = nullptr;
  status_ = cudaSetDevice(static_cast<int>(index));  // NOLINT(cppcoreguidelines-prefer-member-initializer)
}

ScopedDevice::~ScopedDevice() {
  static auto* const set_context = from_driver<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  if (set_context != nullptr) set_context(earlier_);
}

}  // namespace twinray::cuda
