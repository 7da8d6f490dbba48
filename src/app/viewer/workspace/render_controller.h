#pragma once

#include "app/viewer/live/render_thread.h"
#include "app/viewer/workspace/background_worker.h"
#include "app/viewer/workspace/messages.h"
#include "app/viewer/workspace/options.h"

namespace twinray::viewer {

/// The UI thread's side of rendering. It holds the user's choices, sends requests to the render thread, and receives
/// its frames.
class RenderController {
 public:
  /// Nothing is rendered until choose_first_device() has finished.
  RenderController(const Options& options, Inbox& inbox, Notices& notices);

  bool is_paused = false;
  bool drops_resolution;
  bool denoises;
  ViewMode mode;  ///< It is suspended during a comparison.

  /// Chooses the first device, starting CUDA in the background unless the CPU was asked for. If the GPU was asked for
  /// and cannot be used, Inbox::run_tasks() throws DeviceError.
  void choose_first_device(const Options& options, BackgroundWorker& worker);

  std::optional<Device> device() const { return device_; }
  void choose_device(Device device);

  /// Why the GPU cannot be used, once that is known.
  const std::optional<std::string>& gpu_problem() const { return gpu_problem_; }

  /// Starts comparing the CPU with the GPU, in place of any other comparison.
  void compare_devices();

  /// Starts comparing with an image, in place of any other comparison.
  void compare_with(std::shared_ptr<const Reference> reference);
  void stop_comparing();

  bool is_comparing() const { return compares_devices_ || reference_; }
  bool compares_devices() const { return compares_devices_; }
  const std::shared_ptr<const Reference>& reference() const { return reference_; }

  /// Copies the GPU's frames through the host from now on. The first call shows the reason in a notice.
  void disable_interop(std::string_view reason);

  /// Sends a request to the render thread, if it differs from the last one. If it `yields`, it is paused.
  void request(const Document& document, const Camera& camera, bool yields);

  /// Takes the render thread's newest frame. Returns whether there was one.
  bool receive_frame();

  const std::optional<Frame>& frame() const { return frame_; }

  /// The serial of the last request.
  uint64_t serial() const { return serial_; }

  /// Whether the frame answers the last request.
  bool is_up_to_date() const { return frame_ && frame_->serial == serial_; }

  /// Whether rendering has stopped on an error. The next request tries again.
  bool has_failed() const { return failed_serial_.has_value(); }

  /// The most recent uploads, oldest first.
  const std::deque<Upload>& uploads() const { return uploads_; }

  RenderThread& thread() { return thread_; }

 private:
  void on_failure(const RenderThread::Failure& failure);
  void record(const Upload& upload);

  /// Returns whether the GPU can be used, and shows the reason in a notice if not.
  bool can_use_gpu();

  Notices& notices_;
  bool are_failures_fatal_;

  std::optional<Device> device_;
  std::optional<std::string> gpu_problem_;
  bool compares_devices_;
  std::shared_ptr<const Reference> reference_;
  bool uses_interop_;
  bool has_reported_host_copies_ = false;

  Request request_;
  uint64_t serial_ = 0;
  std::optional<uint64_t> failed_serial_;
  std::optional<Frame> frame_;
  std::deque<Upload> uploads_;

  RenderThread thread_;
};

}  // namespace twinray::viewer
