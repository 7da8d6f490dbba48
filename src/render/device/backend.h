#pragma once

#include "render/bvh/build.h"
#include "render/device/path_record.h"
#include "render/device/worker.h"

namespace twinray {

/// A device of this process.
class Backend : public Worker {
 public:
  /// A BvhBuilder: unlike the rest, it may be called by several threads at once.
  virtual WideBvh build_bvh(std::span<const Bounds> boxes, const SahCosts& costs) {
    return twinray::build_bvh(boxes, costs);
  }

  /// Traces the pass and keeps every step of its paths, a pixel's samples after each other. The film stays as it is.
  virtual std::vector<kernel::PathRecord> record(const WorkTile& pass) = 0;

  virtual void set_film(Film film) = 0;

  /// Its film itself, if that is in the host's memory and so needs no back-up.
  virtual const Film* film_on_host() const { return nullptr; }

  /// The film's means.
  virtual Image image() = 0;

  /// The same, into memory of this back end's device.
  virtual void copy_means_to(std::span<Rgb> means) = 0;

  /// Finds what the camera sees in each pixel, from this many of its samples, and keeps that for what follows.
  virtual void look(uint32_t samples) = 0;
  virtual std::vector<kernel::AovPixel> aov_pixels() = 0;

  /// One of those for each pixel, into memory of this back end's device.
  virtual void copy_aov_to(kernel::AovSlice slice, std::span<uint32_t> pass) = 0;

  // For a film that keeps squares.
  virtual void denoise(std::span<Rgb> pixels) = 0;
  virtual std::vector<float> noise() = 0;

  /// The most bytes allocated on a GPU at once.
  virtual uint64_t peak_gpu_memory() const { return 0; }
};

}  // namespace twinray
