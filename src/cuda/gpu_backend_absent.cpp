#include "base/error.h"
#include "cuda/gpu_backend.h"

namespace twinray::cuda {
namespace {

constexpr const char* problem = "this build has no GPU support; install the CUDA Toolkit and build again";

}  // namespace

std::optional<std::string> find_problem() { return problem; }

std::unique_ptr<Backend> make_gpu_backend(uint64_t /*memory_cap*/) { throw DeviceError(problem); }

}  // namespace twinray::cuda
