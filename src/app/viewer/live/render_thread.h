#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/viewer/live/inbox.h"
#include "app/viewer/live/live_render.h"

namespace twinray::viewer {

/// Runs a LiveRender on a thread of its own, which sleeps when there is nothing to render.
///
/// Its functions are for the UI thread and never wait for rendering. Answers come through the inbox.
class RenderThread {
 public:
  struct Failure {
    std::exception_ptr error;
    uint64_t serial;               ///< Of the last request that was begun.
    std::optional<Device> device;  ///< The one that still works, if any.
    bool still_renders;            ///< What failed was reaching another device.
  };
  using OnFailure = std::function<void(const Failure&)>;

  /// Gets the image and the scene that it shows, or nulls if that scene cannot be rendered.
  using OnCapture = std::function<void(std::shared_ptr<const RenderResult>, Snapshot)>;

  RenderThread(const DeviceOptions& options, Inbox& inbox, OnFailure on_failure);

  /// Takes the place of any request that has not been begun. Returns the serial that its frames will bear.
  uint64_t request(Request request);

  /// The newest frame, once.
  std::optional<Frame> take_frame();

  /// These answer for the last request, or a later one. A trace and a capture wait for the full resolution.
  void pick(Vec2 point, std::function<void(NodePath)> on_pick);
  void trace(Vec2 point, std::function<void(const PixelPaths&)> on_trace);
  void capture(OnCapture on_capture);

 private:
  /// Gets the render and the last scene that it accepted. Returns false to be tried again after the next step.
  using Errand = std::function<bool(const LiveRender&, const Snapshot&)>;

  struct Orders {
    std::optional<Request> request;
    uint64_t serial = 0;
    std::vector<Errand> errands;
  };

  void add_errand(Errand errand);
  void run(const std::stop_token& stop, const DeviceOptions& options);
  Orders wait_for_orders(const std::stop_token& stop, double seconds);
  void publish(Frame frame);

  Inbox& inbox_;
  OnFailure on_failure_;

  std::mutex mutex_;  ///< For the next three.
  std::condition_variable_any has_orders_;
  Orders orders_;
  std::optional<Frame> frame_;

  std::jthread thread_;  ///< Last, so that it stops before the rest goes.
};

}  // namespace twinray::viewer
