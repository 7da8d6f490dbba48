#pragma once

#include <span>
#include <string>

#include "render/device/film.h"
#include "render/flatten/storage/flat_scene.h"

namespace twinray {

/// Something that traces passes into a film of its own: a device, or another process. All give the same bits. One
/// thread at a time may use one, and every function returns only when its work is done. They throw DeviceError.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  virtual std::string name() const = 0;

  /// Catches up with a flat scene, and returns the bytes copied. The scene must then stay alive and unchanged until
  /// the next call. A change of the film's shape empties the film.
  virtual uint64_t upload(const FlatScene& scene) = 0;

  /// From now on passes count along this list of the film's pixels; or, if it is empty, along all of them.
  virtual void choose_pixels(std::span<const uint32_t> pixels) = 0;

  virtual kernel::TraceStats trace(const WorkTile& pass) = 0;

  /// A size of pass that keeps the device busy, but only for a moment even in a hard scene.
  virtual uint64_t small_tile() const = 0;

  virtual void clear_film() = 0;
  virtual Film film() const = 0;
};

}  // namespace twinray
