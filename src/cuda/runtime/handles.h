#pragma once

#include <memory>

#include "cuda/runtime/check.h"

// RAII handles for CUDA's resources. They ignore errors on release, which can only follow an earlier failure that has
// been reported.

namespace twinray::cuda {

template <auto release>
struct Release {
  void operator()(auto* handle) const { static_cast<void>(release(handle)); }
};

using Stream = std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Release<cudaEventDestroy>>;

/// Host memory that the device can also address.
template <typename T>
using Pinned = std::unique_ptr<T, Release<cudaFreeHost>>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return Stream(stream);
}

/// Makes a stream whose kernels start before those of other streams that are waiting.
inline Stream make_urgent_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1), "creating a stream");
  return Stream(stream);
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return Event(event);
}

template <typename T>
Pinned<T> make_pinned() {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, sizeof(T)), "pinning host memory");
  return Pinned<T>(new (memory) T{});
}

}  // namespace twinray::cuda
