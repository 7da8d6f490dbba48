#pragma once

#include "cuda/wavefront/queues.h"
#include "render/device/work_tile.h"
#include "render/kernel/bsdf/material.h"
#include "render/kernel/film/film_view.h"
#include "render/kernel/integrator/stage.h"

namespace twinray::cuda {

using kernel::Stage;

/// In host memory, where it can still be read after a fault has ended the context.
struct FaultReport {
  Stage running;
  bool has_fault;  ///< Only checked kernels set it.
  kernel::Fault fault;
};

/// A tile that is small enough for all of its paths to be in flight at once, at one of its bounces.
struct Batch {
  static constexpr uint32_t sort_block_size = 1U << 15;

  kernel::SceneView scene;
  KernelFeatures features;  ///< Those of the kernels that trace it, which include the scene's.
  WorkTile tile;
  uint32_t bounce;
  uint32_t path_count;

  PathQueue paths;
  PathQueue next_paths;
  Span<kernel::Hit> hits;
  Span<uint16_t> order;  ///< In which the paths of each tile are shaded, if is_sorted().
  ShadowQueue shadows;
  Span<kernel::SampleResult> results;  ///< By slot.
  kernel::FilmView film;
  Counters* counters;
  kernel::TraceStats* stats;
  FaultReport* fault_report;

  /// A pixel's samples have neighbouring slots, so that the rays of a warp start close together.
  TWINRAY_HD kernel::SampleId sample_of(uint32_t slot) const {
    // A failed check calls this, so it must make no check: that recursion would leave the kernels' stacks too small.
    const uint32_t index = tile.first_pixel + slot / tile.sample_count;
    const uint32_t pixel = film.active_pixels.empty() ? index : film.active_pixels.data()[index];
    return {scene.pixel_in_image(pixel), tile.first_sample + slot % tile.sample_count};
  }

  /// The camera's rays come in runs that meet the same material as it is.
  TWINRAY_HD bool is_sorted() const { return features != KernelFeatures::basic && bounce > 0; }

  TWINRAY_HD uint32_t path_to_shade(uint32_t turn) const {
    return is_sorted() ? turn / sort_block_size * sort_block_size + order[turn] : turn;
  }

#ifdef __CUDACC__
  /// Only the one thread that holds a slot's path or shadow ray may add to it.
  __device__ void add_radiance(uint32_t slot, Rgb more) const {
    const kernel::SampleResult before = results[slot];
    results[slot] = {before.radiance + more, before.is_background};
  }
#endif
};

}  // namespace twinray::cuda
