#pragma once

#include <tbb/concurrent_queue.h>

#include <functional>

namespace twinray::viewer {

using Task = std::function<void()>;

/// A queue of tasks for the UI thread, through which other threads reach it. It must outlive them.
class Inbox {
 public:
  /// `wake` ends the UI thread's wait for events, and is called from any thread.
  explicit Inbox(Task wake) : wake_(std::move(wake)) {}

  /// Queues a task and wakes the UI thread. Any thread may call it.
  void post(Task task) {
    tasks_.push(std::move(task));
    wake();
  }

  void wake() const { wake_(); }

  /// Runs the queued tasks on the UI thread, and returns whether there were any. Their exceptions propagate.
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
