#include "base/error.h"
#include "cuda/gpu_backend.h"
#include "cuda/inventory.h"

namespace twinray::cuda {
namespace {

constexpr const char* problem = "this build has no GPU support; install the CUDA Toolkit and build again";

}  // namespace

std::optional<std::string> find_problem(uint32_t /*index*/) { return problem; }

std::vector<std::string> visible_gpus() { return {}; }

std::unique_ptr<Backend> make_gpu_backend(const GpuOptions& /*options*/) { throw DeviceError(problem); }

std::shared_ptr<void> allocate(uint32_t /*gpu_index*/, uint64_t /*bytes*/) { throw DeviceError(problem); }

std::shared_ptr<void> allocate_pinned(uint32_t /*gpu_index*/, uint64_t /*bytes*/) { throw DeviceError(problem); }

Inventory take_inventory() { return {}; }

std::vector<double> operate_on_gpu(uint32_t /*device*/, std::span<const Vec2> /*arguments*/) {
  throw DeviceError(problem);
}

}  // namespace twinray::cuda
