#pragma once

#include "cuda/wavefront/fault_report.cuh"

// Beyond the basic features, the shading kernel is far more code than the instruction cache holds, so paths are sorted
// by material first. They are sorted only within sort blocks (Batch::sort_block_size), so that what a block's threads
// gather from the queues stays in the L2 cache.

namespace twinray::cuda {
namespace {

/// Each kind of BSDF, specular or not, gets this many sort keys, over which its materials are spread by their index.
constexpr uint32_t keys_per_class = std::min(16U, UINT8_MAX / (2 * kernel::MaterialKinds::size));
constexpr uint32_t miss_key = 2 * kernel::MaterialKinds::size * keys_per_class;
static_assert(miss_key <= UINT8_MAX && Batch::sort_block_size - 1 <= UINT16_MAX);

/// Returns the sort key of a hit. Materials that run the same code have neighbouring keys, and misses come last.
__device__ uint32_t sort_key_of(const kernel::SceneView& scene, const kernel::Hit& hit) {
  if (!hit) return miss_key;
  const uint32_t index = scene.objects[scene.object_of(hit)].material;
  const kernel::Material& material = scene.materials[index];
  const uint32_t code = 2 * material.kind + (material.is(kernel::Material::specular) ? 1 : 0);
  return code * keys_per_class + index % keys_per_class;
}

/// A counting sort, with one thread block for each sort block.
__global__ void __launch_bounds__(largest_block_size) sort(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::sort);
  __shared__ uint8_t keys[Batch::sort_block_size];
  __shared__ uint32_t counts[miss_key + 1];
  __shared__ uint32_t starts[miss_key + 1];
  const uint32_t first = blockIdx.x * Batch::sort_block_size;
  const uint32_t size = min(batch.path_count - first, Batch::sort_block_size);
  const bool has_key = threadIdx.x <= miss_key;
  if (has_key) counts[threadIdx.x] = 0;

#pragma unroll 4
  for (uint32_t index = threadIdx.x; index < size; index += blockDim.x) {
    note_slot([&] { return batch.paths.array<kernel::PathOrigin>()[first + index].slot; });
    const kernel::Hit hit = batch.hits[first + index];
    keys[index] = static_cast<uint8_t>(sort_key_of(batch.scene, hit));
  }
  __syncthreads();
  for (uint32_t index = threadIdx.x; index < size; index += blockDim.x) atomicAdd(&counts[keys[index]], 1);
  __syncthreads();
  if (has_key) {
    uint32_t start = first;
    for (uint32_t earlier = 0; earlier < threadIdx.x; ++earlier) start += counts[earlier];
    starts[threadIdx.x] = start;
  }
  __syncthreads();
  for (uint32_t index = threadIdx.x; index < size; index += blockDim.x)
    batch.order[atomicAdd(&starts[keys[index]], 1)] = static_cast<uint16_t>(index);
}

Launch sort_launch(const Batch& batch) {
  return {sort,
          {divide_rounding_up(batch.path_count, Batch::sort_block_size) * largest_block_size, largest_block_size}};
}

}  // namespace
}  // namespace twinray::cuda
