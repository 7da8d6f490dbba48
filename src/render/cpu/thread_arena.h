#pragma once

#include <tbb/task_arena.h>

#include <map>
#include <memory>
#include <mutex>

namespace twinray {

/// A oneTBB arena that only its owner uses. oneTBB leaks some kilobytes for every arena that has ever had work, so
/// released arenas are pooled for reuse and never destroyed.
class ThreadArena {
 public:
  explicit ThreadArena(int threads) : threads_(threads) {
    const std::scoped_lock lock(idle().mutex);
    auto entry = idle().arenas.extract(threads);
    arena_ = entry ? std::move(entry.mapped()) : std::make_unique<tbb::task_arena>(threads);
  }
  ThreadArena(const ThreadArena&) = delete;
  ThreadArena& operator=(const ThreadArena&) = delete;
  ~ThreadArena() {
    const std::scoped_lock lock(idle().mutex);
    idle().arenas.emplace(threads_, std::move(arena_));
  }

  auto execute(auto work) { return arena_->execute(work); }

 private:
  struct Idle {
    std::mutex mutex;
    std::multimap<int, std::unique_ptr<tbb::task_arena>> arenas;  ///< The key is the number of threads.
  };

  static Idle& idle() {
    static Idle& idle = *new Idle;  // Leaked on purpose: a ThreadArena may outlive the static objects.
    return idle;
  }

  int threads_;
  std::unique_ptr<tbb::task_arena> arena_;
};

}  // namespace twinray
