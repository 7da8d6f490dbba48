#pragma once

#include "cuda/runtime/launch.cuh"
#include "render/kernel/aovs/first_hit.h"

namespace twinray::cuda {

using AovKernel = void (*)(kernel::SceneView, kernel::AovTask, uint32_t);
using ProbeKernel = void (*)(kernel::SceneView, Span<const kernel::Ray>, Span<kernel::ProbeHit>);

// The kernels for scenes that are not standard, which are in a module of their own.
AovKernel extended_aov_kernel();
ProbeKernel extended_probe_kernel();

namespace {

using kernel::KernelFeatures;

/// Each view has whole blocks, so that a block can share one copy of the scene that has chosen its view.
template <KernelFeatures features>
__global__ void __launch_bounds__(block_size, features == KernelFeatures::all ? 3 : 6)
    trace_aovs(const __grid_constant__ kernel::SceneView stack, const __grid_constant__ kernel::AovTask task,
               uint32_t first_block) {
  constexpr uint32_t words = sizeof stack / sizeof(uint32_t);
  __shared__ alignas(kernel::SceneView) uint32_t storage[words];
  auto& scene = reinterpret_cast<kernel::SceneView&>(storage);
  const uint32_t blocks_per_view = divide_rounding_up(stack.film.view_pixels(), block_size);
  const uint32_t view = (first_block + blockIdx.x) / blocks_per_view;
  for (uint32_t word = threadIdx.x; word < words; word += block_size)
    memcpy(&storage[word], reinterpret_cast<const uint32_t*>(&stack) + word, sizeof(uint32_t));
  __syncthreads();
  if (threadIdx.x == 0) {
    // Otherwise nvcc has every thread read this member, ahead of the branch and while this thread changes it.
    scene.views = stack.views;
    scene.choose_view(view);
  }
  __syncthreads();

  // The loop runs once. With an `if`, nvcc 13.0 takes the warp to be converged at each of a pixel's samples, which it
  // may not be, and keeps their counter in a register that the warp shares.
  const uint32_t first_pixel = (first_block + blockIdx.x) % blocks_per_view * block_size + threadIdx.x;
  for (uint32_t pixel = first_pixel; pixel < stack.film.view_pixels(); pixel += blocks_per_view * block_size)
    task.run<features>(scene, view, pixel);
}

__global__ void __launch_bounds__(block_size) cast_probes(const __grid_constant__ kernel::SceneView scene,
                                                          Span<const kernel::Ray> rays, Span<kernel::ProbeHit> hits) {
  if (thread_index() < rays.size()) hits[thread_index()] = kernel::probe(scene, rays[thread_index()]);
}

}  // namespace

}  // namespace twinray::cuda
