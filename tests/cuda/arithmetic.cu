#include "cuda/arithmetic.h"
#include "cuda/launch.cuh"
#include "cuda/memory.h"

namespace twinray::test {
namespace {

__global__ void operate_on_all(Span<Vec2> arguments, Span<double> results) {
  if (cuda::thread_index() >= arguments.size()) return;
  uint32_t next = cuda::thread_index() * (results.size() / arguments.size());
  operate(arguments[cuda::thread_index()], [&](const char* /*name*/, double result) { results[next++] = result; });
}

}  // namespace

std::vector<double> operate_on_gpu(std::span<const Vec2> arguments, uint32_t operations) {
  constexpr std::string_view doing = "testing arithmetic";
  const auto count = static_cast<uint32_t>(arguments.size());
  const cuda::Stream stream = cuda::make_stream();
  cuda::DeviceMemory memory(0);
  cuda::DeviceBuffer<Vec2> inputs(memory, count);
  const cuda::DeviceBuffer<double> outputs(memory, count * operations);
  std::vector<double> results(outputs.size());

  inputs.upload(arguments, 0, stream, doing);
  cuda::launch(operate_on_all, {count}, stream.get(), doing, inputs.span(), outputs.span());
  outputs.download(results, stream, doing);
  cuda::wait_for(stream, doing);
  return results;
}

}  // namespace twinray::test
