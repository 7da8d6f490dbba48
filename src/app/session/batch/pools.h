#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "app/session/renderer/renderer.h"

namespace twinray {

/// A few renderers on one device. While one builds a BVH or downloads images, another keeps a GPU busy.
class RendererPool {
 public:
  RendererPool(Device device, const DeviceOptions& options);

  size_t size() const { return size_; }

  /// Waits for a renderer, which goes back when the pointer is dropped. Meanwhile it calls `on_waiting` now and then,
  /// which must not throw.
  std::shared_ptr<Renderer> acquire(const std::function<void()>& on_waiting);

 private:
  Device device_;
  DeviceOptions options_;
  size_t size_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  size_t in_use_ = 0;
  uint64_t next_ticket_ = 0;
  std::set<uint64_t> waiting_;
  std::vector<std::unique_ptr<Renderer>> idle_;
};

/// Host memory for images that wait to be written. It is pinned if a GPU fills it, and is reused. Its limit is what
/// slows rendering down to the pace of the disk.
class BufferPool {
 public:
  explicit BufferPool(std::optional<uint32_t> gpu) : gpu_(gpu) {}

  /// Waits for room, and calls `on_waiting` now and then. The buffer goes back when the pointer is dropped.
  std::shared_ptr<uint32_t> acquire(size_t words, const std::function<void()>& on_waiting);

 private:
  std::optional<uint32_t> gpu_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  size_t words_in_use_ = 0;
  size_t idle_words_ = 0;
  std::multimap<size_t, std::shared_ptr<void>> idle_;
};

/// Threads that encode and write files, in the order in which they were asked to.
class WriterPool {
 public:
  explicit WriterPool(uint32_t threads);

  std::future<void> add(std::function<void()> write);

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

/// What the models that a worker renders at once share.
struct Pools {
  Pools(Device device, const DeviceOptions& options);

  RendererPool renderers;
  BufferPool buffers;
  WriterPool writers;
};

}  // namespace twinray
