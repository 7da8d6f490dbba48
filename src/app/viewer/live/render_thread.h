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
    uint64_t serial;               ///< The serial of the last request that was begun.
    std::optional<Device> device;  ///< The device that still works, if any.
    bool still_renders;            ///< Whether rendering goes on, because only opening another device failed.
  };
  using OnFailure = std::function<void(const Failure&)>;

  /// Gets the image and the scene that it shows, or nulls if that scene cannot be rendered.
  using OnCapture = std::function<void(std::shared_ptr<const RenderResult>, Snapshot)>;

  RenderThread(const DeviceOptions& options, Inbox& inbox, OnFailure on_failure);

  /// Queues a request in place of any that has not been begun. Returns the serial that its frames will have.
  uint64_t request(Request request);

  /// Returns the newest frame, unless it has already been taken.
  std::optional<Frame> take_frame();

  /// Tells that the window has drawn the frame with this serial.
  void report_drawn(uint64_t serial);

  /// Finds the shape at a point of the image, for the last request or a later one.
  void pick(Vec2 point, std::function<void(const Picked&)> on_pick);

  /// Traces a pixel's paths, for the last request or a later one. It waits for the full resolution.
  void trace(Vec2 point, std::function<void(const PixelPaths&)> on_trace);

  /// Copies the image so far, for the last request or a later one. It waits for the full resolution.
  void capture(OnCapture on_capture);

 private:
  /// A task for the render thread, given the render and the last scene that it accepted. If it returns false, it is
  /// tried again after the next step.
  using Query = std::function<bool(const LiveRender&, const Snapshot&)>;

  struct PendingWork {
    std::optional<Request> request;
    uint64_t serial = 0;
    std::vector<Query> queries;
  };

  void add_query(Query query);
  void run(const std::stop_token& stop, const DeviceOptions& options);
  PendingWork wait_for_work(const std::stop_token& stop, double seconds);
  void publish(Frame frame);
  void wait_until_drawn(const std::stop_token& stop, uint64_t serial);

  Inbox& inbox_;
  OnFailure on_failure_;

  std::mutex mutex_;  ///< Guards the next four members.
  std::condition_variable_any has_work_;
  PendingWork pending_;
  std::optional<Frame> frame_;
  uint64_t drawn_serial_ = 0;

  std::jthread thread_;  ///< Declared last, so that it stops before the other members are destroyed.
};

}  // namespace twinray::viewer
