#pragma once

#include <atomic>

#include "app/session/job/stop_signals.h"
#include "app/session/renderer/denoiser.h"
#include "app/session/setup/devices.h"
#include "app/session/setup/options.h"

namespace twinray {

struct FrameRange {
  uint32_t begin = 0;
  std::optional<uint32_t> end;  ///< If absent, where the animation ends.
};

/// Lets another thread follow a job, and stop it as a signal would.
struct JobMonitor {
  std::atomic<uint64_t> variants = 1, images_of_a_variant = 1;
  std::atomic<uint64_t> finished_images = 0;
  std::atomic<double> fraction_of_image = 0;
  std::atomic<bool> is_cancelled = false;
};

/// What a headless render takes beyond RenderOptions.
struct JobOptions {
  RenderRegion region;
  std::optional<std::filesystem::path> checkpoint;
  double checkpoint_seconds = 120;
  std::optional<double> time_limit;  ///< In seconds from the start of the program.
  std::optional<Denoiser> denoiser;
  bool overrides_denoiser = false;  ///< A flag has chosen it, so the scene's choice does not count.
  bool overrides_passes = false;
  std::vector<DeviceName> devices;

  std::optional<FrameRange> frames;
  bool all_cameras = false;
  bool all_variants = false;
  std::optional<std::string> variant_in_files;  ///< The name of the variant that is being rendered, if they all are.
  bool skips_finished = false;

  std::shared_ptr<JobMonitor> monitor = std::make_shared<JobMonitor>();

  /// Returns the status to end with, if a signal or the monitor has asked the job to stop.
  std::optional<ExitStatus> pending_stop() const {
    return monitor->is_cancelled ? ExitStatus::interrupted : stop_signals::pending();
  }
};

// These parse the values of a job's flags, by the rules of setup/values.h.

/// Parses text such as "0:64".
Interval parse_samples(std::string_view text);

/// Parses text such as "0:48" or "all".
FrameRange parse_frames(std::string_view text);

/// Parses text such as "640x360+100+50".
Crop parse_crop(std::string_view text);

/// Parses text such as "90", "90s", "1.5m" or "2h".
double parse_seconds(std::string_view text);

/// Parses text such as "gpu0,gpu1,cpu", "gpus" or "all".
std::vector<DeviceName> parse_devices(std::string_view text);

/// Parses text such as "depth,normal" or "all".
std::vector<Aov> parse_aovs(std::string_view text);

}  // namespace twinray
