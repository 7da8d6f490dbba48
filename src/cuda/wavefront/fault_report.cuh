#pragma once

#include "cuda/runtime/launch.cuh"
#include "cuda/wavefront/kernels.h"

// Kernels note their stage and path here, so that a fault can be reported with them. The .cuh headers in this folder
// use the unnamed namespace, since each file that includes them compiles them with its own options.

namespace twinray::cuda {
namespace {

#ifdef TWINRAY_CHECKED
/// What the threads of a block are working on. It is kept in shared memory, where a failed index check can find it
/// without any arguments.
struct BlockContext {
  const Batch* batch;
  Stage stage;
  uint32_t slots[largest_block_size];
};

__device__ BlockContext& block_context() {
  __shared__ BlockContext context;
  return context;
}
#endif

/// Notes that a stage has started. Every kernel calls it first, since CUDA reports a fault from a later call than the
/// launch that caused it.
__device__ void note_stage(const Batch& batch, Stage stage) {
  if (thread_index() == 0) static_cast<volatile Stage&>(batch.fault_report->running) = stage;
#ifdef TWINRAY_CHECKED
  block_context().slots[threadIdx.x] = 0;
  if (threadIdx.x == 0) {
    block_context().batch = &batch;
    block_context().stage = stage;
  }
  __syncthreads();
#endif
}

/// Notes the slot of the path that this thread now works on. Only checked kernels call slot_of().
template <typename SlotOf>
__device__ void note_slot([[maybe_unused]] SlotOf slot_of) {
#ifdef TWINRAY_CHECKED
  block_context().slots[threadIdx.x] = slot_of();
#endif
}

}  // namespace
}  // namespace twinray::cuda

#ifdef TWINRAY_CHECKED
[[noreturn]] static __device__ __noinline__ void twinray::stop_at(Overrun overrun) {
  const auto& [batch, stage, slots] = cuda::block_context();
  const uint32_t slot = slots[threadIdx.x];
  if (atomicAdd(&batch->counters->faults, 1) == 0) {
    batch->fault_report->fault = {overrun, stage, batch->sample_of(slot), batch->bounce_of(slot)};
    batch->fault_report->has_fault = true;
    __threadfence_system();
    __trap();
  }
  for (;;) __nanosleep(1000);  // Wait for the first thread that failed to write its report and trap.
}
#endif
