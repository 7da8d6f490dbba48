#pragma once

#include "cuda/runtime/launch.cuh"
#include "cuda/wavefront/kernels.h"

// How kernels tell where they are, for when they fail. The headers in this folder keep to the unnamed namespace, since
// each file that includes them compiles them in a way of its own.

namespace twinray::cuda {
namespace {

#ifdef TWINRAY_CHECKED
/// What a thread is working on, kept where a failed check can find it without being handed anything.
struct Assignment {
  const Batch* batch;
  Stage stage;
  uint32_t slot;
};

__device__ Assignment& assignment() {
  __shared__ Assignment of_threads[largest_block_size];
  return of_threads[threadIdx.x];
}
#endif

/// A fault is reported by a later call than the launch that caused it, so each kernel says when it starts.
__device__ void announce(const Batch& batch, Stage stage) {
  if (thread_index() == 0) static_cast<volatile Stage&>(batch.fault_report->running) = stage;
#ifdef TWINRAY_CHECKED
  assignment() = {&batch, stage, 0};
#endif
}

/// Says which path this thread has taken up. Only checked kernels call slot_of().
template <typename SlotOf>
__device__ void work_on([[maybe_unused]] SlotOf slot_of) {
#ifdef TWINRAY_CHECKED
  assignment().slot = slot_of();
#endif
}

}  // namespace
}  // namespace twinray::cuda

#ifdef TWINRAY_CHECKED
[[noreturn]] static __device__ __noinline__ void twinray::stop_at(Overrun overrun) {
  const auto [batch, stage, slot] = cuda::assignment();
  if (atomicAdd(&batch->counters->faults, 1) == 0) {
    batch->fault_report->fault = {overrun, stage, batch->sample_of(slot), batch->bounce};
    batch->fault_report->has_fault = true;
    __threadfence_system();
    __trap();
  }
  for (;;) __nanosleep(1000);  // Until the first has had its say.
}
#endif
