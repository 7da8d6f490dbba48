#pragma once

#include "app/viewer/live/render_thread.h"
#include "app/viewer/workspace/messages.h"
#include "app/viewer/workspace/options.h"
#include "app/viewer/workspace/worker.h"

namespace twinray::viewer {

/// The UI thread's side of rendering: what the user has chosen, and what has come of it.
class Rendering {
 public:
  /// Nothing is rendered until settle_device() has had its answer.
  Rendering(const Options& options, Inbox& inbox, Notices& notices);

  bool is_paused = false;
  bool drops_resolution;
  bool denoises;

  /// Starts CUDA in the background, unless the CPU was asked for. If the GPU was and cannot be used, DeviceError is
  /// thrown from the inbox.
  void settle_device(const Options& options, Worker& worker);

  std::optional<Device> device() const { return device_; }
  void choose_device(Device device);

  /// Why the GPU cannot be used, once that is known.
  const std::optional<std::string>& gpu_problem() const { return gpu_problem_; }

  /// At most one of these is in effect: the later.
  void compare_devices();
  void compare_with(std::shared_ptr<const Reference> reference);
  void stop_comparing();

  bool compares_devices() const { return compares_devices_; }
  const std::shared_ptr<const Reference>& reference() const { return reference_; }

  /// From now on the GPU's frames come through the host. The first call says why.
  void give_up_interop(std::string_view reason);

  /// Tells the render thread, if anything differs from the last time.
  void request(const Document& document, const Camera& camera);

  /// Returns whether there was a new frame.
  bool receive_frame();

  const std::optional<Frame>& frame() const { return frame_; }

  /// Of the last request.
  uint64_t serial() const { return serial_; }

  /// Whether the frame answers the last request.
  bool is_up_to_date() const { return frame_ && frame_->serial == serial_; }

  /// Whether rendering has stopped on an error. The next request tries again.
  bool has_failed() const { return failed_serial_.has_value(); }

  /// The latest, oldest first.
  const std::deque<Upload>& uploads() const { return uploads_; }

  RenderThread& thread() { return thread_; }

 private:
  void on_failure(const RenderThread::Failure& failure);
  void record(const Upload& upload);

  /// If not, it says why.
  bool can_use_gpu();

  Notices& notices_;
  bool are_failures_fatal_;

  std::optional<Device> device_;
  std::optional<std::string> gpu_problem_;
  bool compares_devices_;
  std::shared_ptr<const Reference> reference_;
  bool uses_interop_;
  bool has_told_of_host_copies_ = false;

  Request request_;
  uint64_t serial_ = 0;
  std::optional<uint64_t> failed_serial_;
  std::optional<Frame> frame_;
  std::deque<Upload> uploads_;

  RenderThread thread_;
};

}  // namespace twinray::viewer
