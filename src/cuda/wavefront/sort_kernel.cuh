#pragma once

#include "cuda/wavefront/fault_report.cuh"

// Rich shading is far more code than the instruction cache holds, so paths are dealt to it by material. They are
// sorted within tiles only: what a tile's threads gather from the queues then stays in the L2 cache.

namespace twinray::cuda {
namespace {

constexpr uint32_t groups_per_class = 16;
constexpr uint32_t group_of_misses = 2 * kernel::MaterialKinds::size * groups_per_class;
static_assert(group_of_misses <= UINT8_MAX && Batch::sort_block_size - 1 <= UINT16_MAX);

/// Materials that run the same code are neighbours.
__device__ uint32_t group_of(const kernel::SceneView& scene, const kernel::Hit& hit) {
  if (!hit) return group_of_misses;
  const uint32_t index = scene.objects[scene.object_of(hit)].material;
  const kernel::Material& material = scene.materials[index];
  const uint32_t code = 2 * material.kind + (material.is(kernel::Material::specular) ? 1 : 0);
  return code * groups_per_class + index % groups_per_class;
}

/// A counting sort, with a block for each tile.
__global__ void __launch_bounds__(largest_block_size) sort(const __grid_constant__ Batch batch) {
  announce(batch, Stage::sort);
  __shared__ uint8_t groups[Batch::sort_block_size];
  __shared__ uint32_t counts[group_of_misses + 1];
  __shared__ uint32_t starts[group_of_misses + 1];
  const uint32_t first = blockIdx.x * Batch::sort_block_size;
  const uint32_t size = min(batch.path_count - first, Batch::sort_block_size);
  const bool has_group = threadIdx.x <= group_of_misses;
  if (has_group) counts[threadIdx.x] = 0;

#pragma unroll 4
  for (uint32_t index = threadIdx.x; index < size; index += blockDim.x) {
    work_on([&] { return batch.paths.array<kernel::PathOrigin>()[first + index].slot; });
    const kernel::Hit hit = batch.hits[first + index];
    groups[index] = static_cast<uint8_t>(group_of(batch.scene, hit));
  }
  __syncthreads();
  for (uint32_t index = threadIdx.x; index < size; index += blockDim.x) atomicAdd(&counts[groups[index]], 1);
  __syncthreads();
  if (has_group) {
    uint32_t start = first;
    for (uint32_t earlier = 0; earlier < threadIdx.x; ++earlier) start += counts[earlier];
    starts[threadIdx.x] = start;
  }
  __syncthreads();
  for (uint32_t index = threadIdx.x; index < size; index += blockDim.x)
    batch.order[atomicAdd(&starts[groups[index]], 1)] = static_cast<uint16_t>(index);
}

Launch sort_launch(const Batch& batch) {
  return {sort,
          {divide_rounding_up(batch.path_count, Batch::sort_block_size) * largest_block_size, largest_block_size}};
}

}  // namespace
}  // namespace twinray::cuda
