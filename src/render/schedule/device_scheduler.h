#pragma once

#include <functional>
#include <memory>

#include "render/device/backend.h"
#include "render/schedule/tile_sizer.h"

namespace twinray {

/// Shares the rendering of one image among devices: a primary device, which also resolves the film, and any number of
/// secondary workers. Each takes a tile whenever it is free, sized to its own speed, and traces it into its own film.
///
/// A device that fails is dropped, and the others retrace what it has traced since the last backup. When no device is
/// left the error is thrown; if there is a backup, the primary device is then a CPU back end that holds it.
class DeviceScheduler {
 public:
  explicit DeviceScheduler(std::unique_ptr<Backend> primary);

  /// Adds a secondary worker. It must be called before the first upload.
  void add_secondary(std::unique_ptr<Worker> secondary);

  /// Uploads the scene to every device, and returns the total of the bytes copied.
  uint64_t upload(const FlatScene& scene);

  /// Replaces the primary device. `has_scene` says that the scene has been uploaded to the new one, which then takes
  /// over the samples. If that fails, nothing changes.
  void replace_primary(std::unique_ptr<Backend> primary, bool has_scene);

  /// Discards the samples so far. The scene must have been uploaded.
  void start();

  /// Replaces the samples so far by saved ones. The scene must have been uploaded.
  void resume(SavedFilm saved);

  /// Samples only these pixels from now on. Every active pixel must have all samples below SampleCoverage::end().
  void set_active_pixels(std::vector<uint32_t> pixels);

  /// Traces some of the missing samples within the interval, for about this many seconds. A single device may
  /// end sooner, with no new samples, if it is interrupted.
  void trace(Interval samples, double seconds, const Interrupt& is_interrupted = {});

  /// Calls work() with the primary device. If that fails, it is dropped as it would be while tracing.
  void run_on_primary(const std::function<void(Backend&)>& work);

  /// Uploads the scene's path guide to every device, and drops those that fail.
  void share_guide();

  /// The primary device. Its film lacks what the secondary workers have traced since the last backup.
  Backend& primary() const { return *primary_; }

  /// Merges all samples into the primary device's film, and returns that device.
  Backend& gather_on_primary();

  /// Merges all samples and keeps a copy on the host, where they survive the failure of any device.
  SavedFilmView back_up();

  const FilmCoverage& coverage() const { return coverage_; }
  const kernel::TraceStats& stats() const { return stats_; }
  bool has_secondaries() const { return devices_.size() > 1; }
  /// The names of the devices that are tracing.
  std::vector<std::string> names() const;

  /// Returns the name and the error of each device that has been dropped since the last call.
  std::vector<std::string> take_losses() { return std::exchange(losses_, {}); }

 private:
  struct DeviceState {
    Worker* worker;
    std::unique_ptr<Worker> owned;  ///< Null for the primary device.
    TileSizer tile_sizer;
    SampleCoverage unsaved;  ///< The samples in its film that the backup lacks.
    bool is_tracing = true;  ///< False for a CPU that only stands in for a failed primary device.
    std::optional<std::string> failure;
  };

  /// Calls work(device) for all devices in parallel, and drops those that fail. Returns true if none failed.
  bool for_each_device(const std::function<void(DeviceState&)>& work);
  void drop_failed();

  /// Sends the list of active pixels to every device, and resets the records of unsaved samples.
  void broadcast_active_pixels();

  bool needs_backup() const { return has_secondaries() || primary_->film_on_host() == nullptr; }

  const FlatScene* scene_ = nullptr;
  std::unique_ptr<Backend> primary_;
  std::vector<DeviceState> devices_;  ///< The primary device comes first.
  FilmCoverage coverage_;
  std::optional<SavedFilm> backup_;  ///< The primary device's film includes these samples.
  /// Whether a film may hold samples. `coverage_` cannot tell, since a failed tile may leave some that it does not
  /// list.
  bool films_are_dirty_ = false;
  kernel::TraceStats stats_;
  std::vector<std::string> losses_;
};

}  // namespace twinray
