#pragma once

#include "cuda/wavefront/queues.h"
#include "render/device/work_tile.h"
#include "render/kernel/bsdf/material.h"
#include "render/kernel/film/sample_layers.h"
#include "render/kernel/integrator/stage.h"

namespace twinray::cuda {

using kernel::Stage;

/// Where kernels note their stage and any failed index check. It is in host memory, so it can still be read after a
/// fault has destroyed the CUDA context.
struct FaultReport {
  /// The stage of the kernel that started last.
  Stage running;
  bool has_fault;  ///< Only checked kernels set it.
  kernel::Fault fault;
};

/// When the paths of a batch were started. Its slots are divided into generations of equal size, and each round starts
/// as many whole generations as the queue has room for. A path thus needs no counter of its bounces.
struct Generations {
  static constexpr uint32_t most = 128;

  uint32_t shift;               ///< The logarithm of the number of slots in each.
  uint32_t first_rounds[most];  ///< The round in which each was started.

  TWINRAY_HD uint32_t size() const { return 1U << shift; }
};

/// The argument of every wavefront kernel: a work tile that is small enough for all of its samples to have a result at
/// once, and the paths that are in flight in one round. A round takes each of those through one bounce. A path's slot
/// is the index of its sample within the batch, and never changes.
struct Batch {
  /// Paths are sorted by material within sort blocks, which are runs of this many paths in the queue.
  static constexpr uint32_t sort_block_size = 1U << 15;

  kernel::SceneView scene;
  KernelFeatures features;  ///< The features of the kernels that trace the batch. They include the scene's.
  WorkTile tile;
  uint32_t round;
  uint32_t path_count;
  uint32_t first_camera_path;  ///< The paths from this one on start in this round.
  uint32_t first_new_slot;     ///< The slot of that path.
  uint32_t new_slots;          ///< How many slots Stage::camera starts, from that one on.
  uint32_t first_ray;          ///< Stage::intersect leaves out the paths before this one.

  PathQueue paths;
  PathQueue next_paths;
  Span<kernel::Hit> hits;
  /// If is_sorted(), the order in which the paths of each sort block are shaded, as indices within that block.
  Span<uint16_t> order;
  ShadowQueue shadows;

  Span<kernel::SampleResult> results;  ///< The result of each sample, indexed by slot.
  kernel::LayerBuffers layers;         ///< They are empty unless the paths are for a film that has layers.

  /// Only in training the path guide: the room for each slot's TrainingLog, and how much of that is used. The radiance
  /// in `results` is then what has not been logged yet.
  Span<kernel::TrainingVertex> training_vertices;
  Span<uint32_t> log_sizes;

  kernel::FilmView film;
  Counters* counters;
  kernel::TraceStats* stats;
  FaultReport* fault_report;
  Generations generations;

  /// The features whose records are in the queues, given those of a kernel. Kernels for clear glass serve many scenes
  /// that have none.
  TWINRAY_HD KernelFeatures queued(KernelFeatures compiled) const {
    return has(scene.features, KernelFeatures::clear_glass) ? compiled : without(compiled, KernelFeatures::clear_glass);
  }

  /// Returns the sample that a slot traces. A pixel's samples have neighbouring slots, so that the rays of a warp start
  /// close together.
  TWINRAY_HD kernel::SampleId sample_of(uint32_t slot) const {
    // A failed index check calls this function, so it must not check indices itself: the recursion would leave the
    // kernels' stacks too small.
    const uint32_t index = tile.first_pixel + slot / tile.sample_count;
    const uint32_t pixel = film.active_pixels.empty() ? index : film.active_pixels.data()[index];
    return scene.sample_at(pixel, tile.first_sample + slot % tile.sample_count);
  }

  /// Returns the bounce of a slot's path in this round. Like sample_of(), it checks no index.
  TWINRAY_HD uint32_t bounce_of(uint32_t slot) const {
    return round - generations.first_rounds[(slot >> generations.shift) % Generations::most];
  }

  /// Loads a path from `queue`, which is `paths` or a copy of it, for a kernel with these features.
  TWINRAY_HD kernel::Path load_path(const PathQueue& queue, uint32_t index, KernelFeatures compiled) const {
    kernel::Path path = queue.load_path(index, index >= first_camera_path, queued(compiled));
    path.bounce = bounce_of(path.slot);
    return path;
  }

  /// The indices of the shadow rays that need Stage::transmit. They take the place of the paths that shading has read.
  TWINRAY_HD Span<uint32_t> deferred_shadows() const {
    const Span<kernel::PathOrigin> origins = paths.array<kernel::PathOrigin>();
    return {reinterpret_cast<uint32_t*>(origins.data()), origins.size()};
  }

  TWINRAY_HD bool is_training() const { return !training_vertices.empty(); }

  /// Whether paths are sorted by material before shading. Camera rays alone need no sorting, since neighbouring ones
  /// mostly hit the same material.
  TWINRAY_HD bool is_sorted() const {
    return has(features, KernelFeatures::general_materials) && first_camera_path > 0;
  }

  /// Returns the index in `paths` of the path that a thread of the shading kernel takes.
  TWINRAY_HD uint32_t path_to_shade(uint32_t thread) const {
    return is_sorted() ? thread / sort_block_size * sort_block_size + order[thread] : thread;
  }

#ifdef __CUDACC__
  /// Adds radiance to a sample's result. It is not atomic, so only the thread that holds the slot's path or shadow ray
  /// may call it.
  __device__ void add_radiance(uint32_t slot, Rgb more) const {
    const kernel::SampleResult before = results[slot];
    results[slot] = {before.radiance + more, before.is_background};
  }

  /// Returns a sample's layers, with the light of its last shadow ray, for a kernel with these features.
  __device__ kernel::SampleLayers load_layers(uint32_t slot, KernelFeatures compiled) const {
    if (!has(compiled, KernelFeatures::compositing)) return {};
    const kernel::SampleLayers own = layers.at(slot, scene.film.layers);
    if (own) own.take_direct_light(scene.film.layers, results[slot]);
    return own;
  }

  /// Returns a training path's log, with the light of its last shadow ray.
  __device__ kernel::TrainingLog load_log(uint32_t slot) const {
    constexpr uint32_t capacity = kernel::TrainingLog::capacity;
    kernel::TrainingLog path_log({&training_vertices[slot * capacity], capacity}, log_sizes[slot]);
    path_log.add_direct(results[slot].radiance);
    return path_log;
  }

  __device__ void store_log(uint32_t slot, const kernel::TrainingLog& log) const {
    results[slot] = {};
    log_sizes[slot] = log.size();
  }
#endif
};

}  // namespace twinray::cuda
