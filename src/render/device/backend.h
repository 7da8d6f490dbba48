#pragma once

#include "render/bvh/build.h"
#include "render/device/path_record.h"
#include "render/device/worker.h"

namespace twinray {

/// A device of this process: the CPU or one GPU. Besides tracing, it builds BVHs and resolves its film into images and
/// AOVs.
class Backend : public Worker {
 public:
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

  /// Resolves the film: returns each pixel's mean as an image in host memory.
  virtual Image image() = 0;

  /// Writes each pixel's mean into memory of this back end's device.
  virtual void copy_means_to(std::span<Rgb> means) = 0;

  /// Computes the first-hit AOVs from this many camera samples in each pixel, and keeps them. It must be called before
  /// aov_pixels(), copy_aov_to() and denoise().
  virtual void trace_aovs(uint32_t samples) = 0;

  /// Returns all AOVs in host memory, with the film's current sample counts and variances.
  virtual std::vector<kernel::AovPixel> aov_pixels() = 0;

  /// Writes one AOV of every pixel into memory of this back end's device.
  virtual void copy_aov_to(kernel::AovSlice slice, std::span<uint32_t> output) = 0;

  /// Writes the denoised image into memory of the host or of this device. The film must keep sums of squares. `alpha`
  /// is in host memory, and may be empty.
  virtual void denoise(std::span<Rgb> pixels, std::span<float> alpha) = 0;

  /// Returns FilmView::noise() of each pixel, for adaptive sampling. The film must keep sums of squares.
  virtual std::vector<float> noise() = 0;

  /// The peak of this back end's GPU allocations, in bytes.
  virtual uint64_t peak_gpu_memory() const { return 0; }
};

}  // namespace twinray
