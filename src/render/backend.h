#pragma once

#include <string>

#include "base/image/image.h"
#include "render/bvh/build.h"
#include "render/debug/path_record.h"
#include "render/film.h"
#include "render/flatten/flat_scene.h"
#include "render/pass.h"

namespace twinray {

/// A device that traces passes into a film of its own. All back ends give the same bits. One thread at a time may use
/// one, and every function returns only when its work is done. They throw DeviceError.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual std::string name() const = 0;

  /// A TreeBuilder: unlike the rest, it may be called by several threads at once.
  virtual WideTree build_tree(std::span<const Bounds> boxes, const TreeCosts& costs) {
    return twinray::build_tree(boxes, costs);
  }

  /// Catches up with a flat scene, and returns the bytes copied. The scene must then stay alive and unchanged until
  /// the next call. A change of the image's size empties the film.
  virtual uint64_t upload(const FlatScene& scene) = 0;

  virtual kernel::Tally trace(const Pass& pass) = 0;

  /// Traces the pass and keeps every step of its paths, a pixel's samples after each other. The film stays as it is.
  virtual std::vector<kernel::PathRecord> record(const Pass& pass) = 0;

  /// A size of pass that keeps the device busy, but only for a moment even in a hard scene.
  virtual uint64_t small_pass() const = 0;

  virtual void clear_film() = 0;
  virtual Film film() const = 0;
  virtual void set_film(Film film) = 0;

  /// The film's means.
  virtual Image image() = 0;

  /// The same, into memory of this back end's device.
  virtual void copy_means_to(std::span<Rgb> means) = 0;

  /// The most bytes allocated on a GPU at once.
  virtual uint64_t peak_gpu_memory() const { return 0; }
};

}  // namespace twinray
