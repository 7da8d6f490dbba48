#pragma once

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/memory.h"
#include "render/debug/arithmetic.h"
#include "render/debug/operations.h"

// The GPU's side of the arithmetic self-test. It is a header so that a test can compile it again with contraction.

namespace twinray::cuda {
namespace {

__global__ void operate_on_all(Span<Vec2> arguments, Span<double> results) {
  if (thread_index() >= arguments.size()) return;
  uint32_t next = thread_index() * (results.size() / arguments.size());
  kernel::operate(arguments[thread_index()], [&](const char* /*name*/, double result) { results[next++] = result; });
}

/// An ArithmeticProbe that runs on the current device.
std::vector<double> calculate(std::span<const Vec2> arguments) {
  constexpr std::string_view doing = "testing arithmetic";
  const auto count = static_cast<uint32_t>(arguments.size());
  const Stream stream = make_stream();
  DeviceMemory memory(0);
  DeviceBuffer<Vec2> inputs(memory, count);
  const DeviceBuffer<double> outputs(memory, count * static_cast<uint32_t>(operation_count()));
  std::vector<double> results(outputs.size());

  inputs.upload(arguments, 0, stream, doing);
  launch(operate_on_all, {count}, stream.get(), doing, inputs.span(), outputs.span());
  outputs.download(results, stream, doing);
  wait_for(stream, doing);
  return results;
}

}  // namespace
}  // namespace twinray::cuda
