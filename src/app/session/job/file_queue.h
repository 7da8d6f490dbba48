#pragma once

#include <deque>
#include <functional>
#include <future>

namespace twinray {

/// Writes the files of a few images while the next is rendered. However it ends, it waits for them.
class FileQueue {
 public:
  /// Waits if the queue is full, which bounds its memory. Throws what an earlier entry has thrown.
  void add(uint64_t pixels, std::function<void()> write) {
    constexpr uint64_t most_pixels = 1 << 24;
    constexpr size_t most_images = 8;
    while (!writes_.empty() &&
           (is_oldest_done() || writes_.size() == most_images || writes_.size() * pixels > most_pixels))
      finish_oldest();
    writes_.push_back(std::async(std::launch::async, std::move(write)));
  }

  /// Throws what an entry has thrown.
  void finish() {
    while (!writes_.empty()) finish_oldest();
  }

 private:
  bool is_oldest_done() const { return writes_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

  void finish_oldest() {
    std::future<void> oldest = std::move(writes_.front());
    writes_.pop_front();
    oldest.get();
  }

  std::deque<std::future<void>> writes_;
};

}  // namespace twinray
