#include "app/viewer/live/render_thread.h"

namespace twinray::viewer {

RenderThread::RenderThread(const DeviceOptions& options, Inbox& inbox, OnFailure on_failure)
    : inbox_(inbox),
      on_failure_(std::move(on_failure)),
      thread_([this, options](const std::stop_token& stop) { run(stop, options); }) {}

uint64_t RenderThread::request(Request request) {
  const std::scoped_lock lock(mutex_);
  pending_.request = std::move(request);
  has_work_.notify_one();
  return ++pending_.serial;
}

std::optional<Frame> RenderThread::take_frame() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(frame_, std::nullopt);
}

void RenderThread::report_drawn(uint64_t serial) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(drawn_serial_, serial) != serial) has_work_.notify_one();
}

void RenderThread::pick(Vec2 point, std::function<void(const Picked&)> on_pick) {
  add_query([this, point, on_pick = std::move(on_pick)](const LiveRender& render, const Snapshot& /*scene*/) {
    inbox_.post([on_pick, picked = render.pick(point)] { on_pick(picked); });
    return true;
  });
}

void RenderThread::trace(Vec2 point, std::function<void(const PixelPaths&)> on_trace) {
  add_query([this, point, on_trace = std::move(on_trace)](const LiveRender& render, const Snapshot& /*scene*/) {
    std::optional<PixelPaths> paths = render.trace_pixel(point);
    if (!paths) return !render.has_scene();
    inbox_.post([on_trace, traced = std::move(*paths)] { on_trace(traced); });
    return true;
  });
}

void RenderThread::capture(OnCapture on_capture) {
  add_query([this, on_capture = std::move(on_capture)](const LiveRender& render, const Snapshot& scene) {
    if (std::optional<RenderResult> result = render.result()) {
      const auto shared = std::make_shared<const RenderResult>(std::move(*result));
      inbox_.post([on_capture, shared, scene] { on_capture(shared, scene); });
      return true;
    }
    if (render.has_scene()) return false;
    inbox_.post([on_capture] { on_capture(nullptr, nullptr); });
    return true;
  });
}

void RenderThread::add_query(Query query) {
  const std::scoped_lock lock(mutex_);
  pending_.queries.push_back(std::move(query));
  has_work_.notify_one();
}

void RenderThread::run(const std::stop_token& stop, const DeviceOptions& options) {
  LiveRender render(options);
  uint64_t serial = 0;
  uint64_t published_serial = 0;
  Snapshot scene;
  std::vector<Query> queries;
  const Interrupt has_request = [this] {
    const std::scoped_lock lock(mutex_);
    return pending_.request.has_value();
  };
  const auto attempt = [&](auto work) {
    Task report;
    try {
      work();
    } catch (const std::exception&) {
      const Failure failure{std::current_exception(), serial, render.device(), render.has_scene()};
      report = [this, failure] { on_failure_(failure); };
    }
    if (report) inbox_.post(std::move(report));
  };

  while (!stop.stop_requested()) {
    if (render.is_ready_for_request()) {
      PendingWork pending = wait_for_work(stop, render.seconds_until_work());
      queries.insert(queries.end(), pending.queries.begin(), pending.queries.end());
      attempt([&] {
        if (!pending.request) return;
        serial = pending.serial;
        render.accept(*pending.request, serial);
        scene = pending.request->scene;
      });
    }
    attempt([&] {
      std::optional<Frame> frame = render.step(has_request);
      if (!frame) return;
      const bool is_first = std::exchange(published_serial, frame->serial) != frame->serial;
      publish(std::move(*frame));
      if (is_first && render.device() == Device::gpu) wait_until_drawn(stop, published_serial);
    });
    std::erase_if(queries, [&](const Query& query) {
      bool is_done = true;
      attempt([&] { is_done = query(render, scene); });
      return is_done;
    });
  }
}

RenderThread::PendingWork RenderThread::wait_for_work(const std::stop_token& stop, double seconds) {
  std::unique_lock lock(mutex_);
  const auto has_any = [this] { return pending_.request || !pending_.queries.empty(); };
  if (is_finite(seconds)) {
    has_work_.wait_for(lock, stop, std::chrono::duration<double>(seconds), has_any);
  } else {
    has_work_.wait(lock, stop, has_any);
  }
  return std::exchange(pending_, {.serial = pending_.serial});
}

void RenderThread::publish(Frame frame) {
  std::optional<Frame> unseen;  // A frame that was never taken is freed after the lock is released.
  {
    const std::scoped_lock lock(mutex_);
    unseen = std::exchange(frame_, std::move(frame));
  }
  inbox_.wake();
}

/// CUDA and OpenGL take turns on a GPU, so further samples would hold up the drawing of a request's first frame.
void RenderThread::wait_until_drawn(const std::stop_token& stop, uint64_t serial) {
  constexpr std::chrono::milliseconds longest_wait{20};
  std::unique_lock lock(mutex_);
  has_work_.wait_for(lock, stop, longest_wait, [&] { return drawn_serial_ >= serial || pending_.request; });
}

}  // namespace twinray::viewer
