#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace twinray::v1 {

/// A mutex that serves threads in the order in which they asked. With std::mutex, a render loop that unlocks and at
/// once locks again could keep a reader waiting until the image is done.
class FifoMutex {
 public:
  void lock() {
    std::unique_lock guard(mutex_);
    const uint64_t ticket = next_ticket_++;
    served_.wait(guard, [&] { return serving_ == ticket; });
  }

  void unlock() {
    const std::scoped_lock guard(mutex_);
    ++serving_;
    served_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable served_;
  uint64_t next_ticket_ = 0;
  uint64_t serving_ = 0;
};

}  // namespace twinray::v1
