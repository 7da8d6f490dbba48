#pragma once

#include <optional>

#include "render/bvh/build.h"
#include "render/device/path_record.h"
#include "render/device/worker.h"
#include "render/flatten/labels.h"
#include "render/kernel/data/probe_hit.h"
#include "render/kernel/denoise/noisy_image.h"
#include "render/kernel/film/aov_pixel.h"

namespace twinray {

/// A device of this process: the CPU or one GPU. Besides tracing, it builds BVHs and resolves its film into images and
/// AOVs.
class Backend : public Worker {
 public:
  /// Traces a tile as trace() does, unless `is_interrupted` returns true meanwhile: it may then return nothing, and
  /// leave the film as it was. That matters only where even the smallest tile that fills the device takes long.
  virtual std::optional<kernel::TraceStats> trace_unless(const Interrupt& /*is_interrupted*/, const WorkTile& tile) {
    return trace(tile);
  }

  /// The device's BVH builder. Unlike the other functions, it may be called by several threads at once.
  virtual WideBvh build_bvh(std::span<const Bounds> boxes, const SahCosts& costs) {
    return twinray::build_bvh(boxes, costs);
  }

  /// Traces training paths with the uploaded guide, and adds them to `sums`, which has an element for each of its
  /// cells. The first run of an epoch starts them from zero. If it throws, the sums are lost.
  virtual void train_guide(const kernel::TrainingRun& run, std::span<kernel::CellSums> sums) = 0;

  /// Traces a tile and records every step of its paths, for debugging. The records are ordered by pixel and then by
  /// sample. The film does not change.
  virtual std::vector<kernel::PathRecord> record(const WorkTile& tile) = 0;

  /// Replaces the film by one of the same shape.
  virtual void set_film(Film film) = 0;

  /// Returns the film if it lives in host memory, where it needs no backup, and otherwise null.
  virtual const Film* film_on_host() const { return nullptr; }

  // The outputs of the next four functions may be in the memory of the host or of this back end's device.

  /// Writes one value of every pixel of the film.
  virtual void resolve(kernel::FilmValue value, std::span<uint32_t> output) = 0;

  /// Writes one AOV of every pixel, which trace_aovs() must have computed.
  virtual void copy_aov_to(kernel::AovSlice slice, std::span<uint32_t> output) = 0;

  /// Writes a part of the film, denoised. The film must keep sums of squares, and trace_aovs() must have computed the
  /// guides. `alpha` is in host memory, and may be empty.
  virtual void denoise(kernel::FilmPart part, std::span<Rgb> pixels, std::span<float> alpha) = 0;

  virtual void copy_from_host(std::span<const Rgb> pixels, std::span<Rgb> output) = 0;

  /// Computes some AOVs that do not come from the film, and keeps them beside any earlier ones. Those that are means
  /// take this many samples of each pixel. The labels may be empty unless the AOVs need them.
  virtual void trace_aovs(std::span<const kernel::AovSlice> slices, uint32_t samples, const FlatLabels& labels) = 0;

  /// Casts rays that have unit directions. Both arrays are in host memory.
  virtual void probe(std::span<const kernel::Ray> rays, std::span<kernel::ProbeHit> hits) = 0;

  /// Returns FilmView::noise() of each pixel, for adaptive sampling. The film must keep sums of squares.
  virtual std::vector<float> noise() = 0;

  /// The peak of this back end's GPU allocations, in bytes.
  virtual uint64_t peak_gpu_memory() const { return 0; }
};

}  // namespace twinray
