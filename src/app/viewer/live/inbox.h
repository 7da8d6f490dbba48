#pragma once

#include <tbb/concurrent_queue.h>

#include <functional>

namespace twinray::viewer {

using Task = std::function<void()>;

/// How other threads reach the UI thread. It must outlive them.
class Inbox {
 public:
  /// `wake` ends the UI thread's wait for events, and is called from any thread.
  explicit Inbox(Task wake) : wake_(std::move(wake)) {}

  /// From any thread.
  void post(Task task) {
    tasks_.push(std::move(task));
    wake();
  }

  void wake() const { wake_(); }

  /// On the UI thread. Returns whether there were any, and lets their exceptions through.
  bool run_tasks() {
    bool has_run = false;
    for (Task task; tasks_.try_pop(task); has_run = true) task();
    return has_run;
  }

 private:
  Task wake_;
  tbb::concurrent_queue<Task> tasks_;
};

}  // namespace twinray::viewer
