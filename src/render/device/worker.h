#pragma once

#include <span>
#include <string>

#include "render/device/film.h"
#include "render/flatten/storage/flat_scene.h"

namespace twinray {

/// Traces tiles into a film of its own. A worker is a device or another process, and all give the same bits. Only one
/// thread at a time may use a worker. Every function blocks until its work is done, and may throw DeviceError.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  virtual std::string name() const = 0;

  /// Uploads what has changed in the flat scene since the last call, and returns the number of bytes copied. The scene
  /// must then stay alive and unchanged until the next call. A change of the film's shape empties the film.
  virtual uint64_t upload(const FlatScene& scene) = 0;

  /// Restricts tracing to these pixels, for adaptive sampling: a tile's pixel indices then refer to this list. An empty
  /// list means all of the film's pixels.
  virtual void set_active_pixels(std::span<const uint32_t> pixels) = 0;

  /// Traces a tile and adds its samples to the film.
  virtual kernel::TraceStats trace(const WorkTile& tile) = 0;

  /// A number of samples that keeps the device busy, but only briefly even in a hard scene. It sizes the first tile.
  virtual uint64_t initial_tile_size() const = 0;

  virtual void clear_film() = 0;
  virtual Film film() const = 0;
};

}  // namespace twinray
