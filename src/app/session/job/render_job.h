#pragma once

#include <functional>

#include "app/session/job/fingerprint.h"
#include "app/session/job/sequence.h"
#include "app/session/output/checkpoint.h"
#include "app/session/setup/devices.h"
#include "app/session/setup/exit_status.h"
#include "app/session/setup/open_scene.h"
#include "base/stopwatch.h"

namespace twinray {

/// Completes the options with the passes and the denoiser that a scene asks for, unless flags have chosen them. Returns
/// the job's render region, which keeps the variance if the job saves anything but a plain image.
RenderRegion adopt_output(const Output& output, RenderOptions& options, JobOptions& job);

/// What all the images of a job share: its scene, its devices and its clock.
class RenderJob {
 public:
  /// Loads the scene while the devices start, and calls adopt_output(). The options must outlive it. Throws InputError.
  RenderJob(RenderOptions& options, JobOptions& job);

  /// Each step of tracing runs through this function, so that a watchdog can notice a device that hangs.
  std::function<void(const std::function<void()>&)> watch_step = [](const std::function<void()>& step) { step(); };

  OpenedScene& opened() { return opened_; }
  const Reporter& reporter() const { return reporter_; }
  const RenderRegion& region() const { return region_; }

  /// Returns the renderer. The first call waits for the devices, and throws DeviceError if they cannot be had.
  Renderer& renderer();

  /// Chooses the camera of one of a sequence's images, and so its size. That is all that render_hash() needs.
  void choose_view(const FrameSpec& spec);

  /// Poses the scene for one of a sequence's images. Throws InputError.
  void set_up(const FrameSpec& spec);

  Fingerprint fingerprint(const SceneOptions& options) const { return fingerprint_of(opened_, options, region_); }
  std::string render_hash(const FrameSpec& spec) const;

  /// Records that a checkpoint could not be saved. The job goes on, and ends with a failure.
  void note_unsaved_checkpoint() { has_unsaved_checkpoint_ = true; }

  /// Returns the exit status of a job that has thrown no exception.
  ExitStatus exit_status(bool has_work_left) const;

  const Stopwatch& stopwatch() const { return stopwatch_; }
  bool is_out_of_time() const { return job_.time_limit && stopwatch_.seconds() >= *job_.time_limit; }

 private:
  Stopwatch stopwatch_;
  const RenderOptions& options_;
  const JobOptions& job_;
  Reporter reporter_;
  DeviceChoice device_;
  OpenedScene opened_;
  RenderRegion region_;
  std::optional<Renderer> renderer_;
  /// The named cameras are moved out of the scene, where every frame would validate and pose all of them.
  std::vector<NamedCamera> cameras_;
  bool has_unsaved_checkpoint_ = false;
};

}  // namespace twinray
