#pragma once

#include <tbb/concurrent_queue.h>

#include <exception>
#include <thread>

#include "app/viewer/live/inbox.h"

namespace twinray::viewer {

/// A thread for slow work, such as loading and saving. Jobs run one at a time in the order given, and the destructor
/// waits for all of them.
class BackgroundWorker {
 public:
  using OnFailure = std::function<void(std::exception_ptr)>;

  explicit BackgroundWorker(Inbox& inbox)
      : inbox_(inbox), thread_([this] {
          for (Task job; jobs_.pop(job), job; job = nullptr) job();
        }) {}

  BackgroundWorker(const BackgroundWorker&) = delete;
  BackgroundWorker& operator=(const BackgroundWorker&) = delete;
  ~BackgroundWorker() { jobs_.push(nullptr); }

  /// Queues a job, which returns a task for the UI thread to run next. If the job throws, the UI thread runs
  /// `on_failure` instead.
  void run(std::function<Task()> job, OnFailure on_failure) {
    jobs_.emplace([this, job = std::move(job), on_failure = std::move(on_failure)] {
      Task next;
      try {
        next = job();
      } catch (const std::exception&) {
        next = [on_failure, error = std::current_exception()] { on_failure(error); };
      }
      // This thread no longer holds the exception. ThreadSanitizer cannot see the count of its owners.
      inbox_.post(std::move(next));
    });
  }

 private:
  Inbox& inbox_;
  tbb::concurrent_bounded_queue<Task> jobs_;
  std::jthread thread_;
};

}  // namespace twinray::viewer
