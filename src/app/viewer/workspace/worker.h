#pragma once

#include <tbb/concurrent_queue.h>

#include <exception>
#include <thread>

#include "app/viewer/live/inbox.h"

namespace twinray::viewer {

/// A thread for slow work on files. Jobs run one at a time in the order given, and all end before the worker does.
class Worker {
 public:
  using OnFailure = std::function<void(std::exception_ptr)>;

  explicit Worker(Inbox& inbox)
      : inbox_(inbox), thread_([this] {
          for (Task job; jobs_.pop(job), job; job = nullptr) job();
        }) {}

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { jobs_.push(nullptr); }

  /// The job returns what the UI thread is to do next. If it throws, the UI thread runs `on_failure` instead.
  void run(std::function<Task()> job, OnFailure on_failure) {
    jobs_.emplace([this, job = std::move(job), on_failure = std::move(on_failure)] {
      try {
        inbox_.post(job());
      } catch (const std::exception&) {
        inbox_.post([on_failure, error = std::current_exception()] { on_failure(error); });
      }
    });
  }

 private:
  Inbox& inbox_;
  tbb::concurrent_bounded_queue<Task> jobs_;
  std::jthread thread_;
};

}  // namespace twinray::viewer
