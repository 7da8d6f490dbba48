#pragma once

#include "cuda/wavefront/shade_kernels.cuh"
#include "render/kernel/integrator/schedule.h"

// The kernels for participating media. Each thread takes one ray, and traces it through as many surfaces as its stage
// needs.

namespace twinray::cuda {
namespace {

template <KernelFeatures features>
__global__ void __launch_bounds__(block_size, 4) follow_media(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::media);
  uint32_t rays = 0;
  if (const uint32_t index = thread_index(); index < batch.path_count) {
    kernel::Path path = batch.load_path(batch.paths, index, features);
    note_slot([&] { return path.slot; });
    const kernel::Hit closest = batch.hits[index];
    batch.hits[index] = kernel::follow_through_media<features>(batch.scene, batch.sample_of(path.slot), path, closest,
                                                               rays, batch.load_layers(path.slot, features));
    batch.paths.store_record<kernel::PathWeight>(index, path);
    batch.paths.store_record<kernel::PathMedia>(index, path);
    batch.paths.store_record<kernel::MediumSample>(index, path);
    if (has(features, KernelFeatures::subsurface) && path.subsurface_material != kernel::none) {
      batch.paths.store_record<kernel::PathOrigin>(index, path);
      batch.paths.store_record<kernel::PathDirection>(index, path);
    }
    if (has(features, KernelFeatures::lamps) && path.has_met_lamp)
      batch.paths.store_record<kernel::PathHistory>(index, path);
  }
  count_rays(*batch.stats, rays);
}

/// Computes the transmittance of shadow rays: of all of them in a scene that has null surfaces, and otherwise of those
/// that Stage::shadow has deferred. The host does not know their number, so each thread takes several.
template <typename TimePolicy>
__global__ void __launch_bounds__(block_size, 4) transmit(const __grid_constant__ Batch batch) {
  note_stage(batch, Stage::transmit);
  const bool takes_all = batch.scene.has_null_surfaces;
  const uint32_t count = takes_all ? batch.counters->shadow_rays : batch.counters->deferred_shadow_rays;
  for (uint32_t index = thread_index(); index < count; index += gridDim.x * block_size) {
    kernel::ShadowRay shadow;
    batch.shadows.load(takes_all ? index : batch.deferred_shadows()[index], shadow, batch.features);
    note_slot([&] { return shadow.slot; });
    const Rgb light = kernel::transmitted_light<TimePolicy>(batch.scene, batch.sample_of(shadow.slot),
                                                            batch.bounce_of(shadow.slot), shadow);
    if (!is_zero(light)) batch.add_radiance(shadow.slot, light);
  }
}

/// Returns the launch of a stage whose kernel is compiled for each feature set, or nothing for any other stage.
template <KernelFeatures features>
std::optional<Launch> launch_for_features(Stage stage, const Batch& batch) {
  if (stage == Stage::shade) return shade_launch<features>(batch);
  if constexpr (has(features, KernelFeatures::media)) {
    if (stage == Stage::media) return Launch{follow_media<features>, {batch.path_count}};
  }
  if (stage == Stage::transmit) {
    const uint32_t most_threads = batch.scene.has_null_surfaces ? 1U << 20 : 1U << 18;
    return Launch{transmit<kernel::TimePolicyFor<features>>, {min(batch.path_count, most_threads)}};
  }
  return std::nullopt;
}

}  // namespace
}  // namespace twinray::cuda
