#include "app/session/batch/pools.h"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "cuda/gpu_backend.h"

namespace twinray {
namespace {

constexpr std::chrono::milliseconds waiting_interval{100};

}  // namespace

RendererPool::RendererPool(Device device, const DeviceOptions& options)
    // A limit on memory holds for all of them together, and goes furthest with one.
    : device_(device), options_(options), size_(device == Device::gpu && options.gpu_memory == 0 ? 3 : 1) {}

std::shared_ptr<Renderer> RendererPool::acquire(const std::function<void()>& on_waiting) {
  std::unique_lock lock(mutex_);
  const uint64_t ticket = *waiting_.insert(next_ticket_++).first;
  while (!has_room_.wait_for(lock, waiting_interval, [&] { return in_use_ < size_ && *waiting_.begin() == ticket; }))
    on_waiting();
  waiting_.erase(ticket);
  ++in_use_;
  std::unique_ptr<Renderer> renderer;
  if (!idle_.empty()) {
    renderer = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();
  has_room_.notify_all();

  const auto give_back = [this](Renderer* used) {
    const std::scoped_lock relock(mutex_);
    if (used != nullptr) idle_.emplace_back(used);
    --in_use_;
    has_room_.notify_all();
  };
  try {
    if (!renderer) renderer = std::make_unique<Renderer>(device_, options_);
  } catch (...) {
    give_back(nullptr);
    throw;
  }
  return {renderer.release(), give_back};
}

std::shared_ptr<uint32_t> BufferPool::acquire(size_t words, const std::function<void()>& on_waiting) {
  constexpr size_t most_words = size_t{1} << 28;
  std::unique_lock lock(mutex_);
  while (!has_room_.wait_for(lock, waiting_interval,
                             [&] { return words_in_use_ == 0 || words_in_use_ + words <= most_words; }))
    on_waiting();

  std::shared_ptr<void> block;
  if (const auto fitting = idle_.lower_bound(words); fitting != idle_.end()) {
    words = fitting->first;
    block = std::move(idle_.extract(fitting).mapped());
    idle_words_ -= words;
  }
  for (; !block && !idle_.empty() && words_in_use_ + idle_words_ + words > most_words; idle_.erase(idle_.begin()))
    idle_words_ -= idle_.begin()->first;
  if (!block)
    block = gpu_ ? cuda::allocate_pinned(*gpu_, words * sizeof(uint32_t))
                 : std::make_shared_for_overwrite<uint32_t[]>(words);
  words_in_use_ += words;
  lock.unlock();

  return {static_cast<uint32_t*>(block.get()), [this, words, block](uint32_t* /*first*/) {
            const std::scoped_lock relock(mutex_);
            idle_.emplace(words, block);
            idle_words_ += words;
            words_in_use_ -= words;
            has_room_.notify_all();
          }};
}

WriterPool::WriterPool(uint32_t threads) {
  for (uint32_t index = 0; index < threads; ++index)
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

std::future<void> WriterPool::add(std::function<void()> write) {
  const auto done = std::make_shared<std::promise<void>>();
  const std::scoped_lock lock(mutex_);
  // What the task holds is released before anyone learns that it is done.
  tasks_.emplace_back([done, write = std::move(write)]() mutable {
    try {
      std::exchange(write, nullptr)();
      done->set_value();
    } catch (...) {
      done->set_exception(std::current_exception());
    }
  });
  has_work_.notify_one();
  return done->get_future();
}

void WriterPool::work(const std::stop_token& stop) {
  tbb::task_arena alone(1);  // The writers are parallel among themselves.
  for (std::unique_lock lock(mutex_); has_work_.wait(lock, stop, [&] { return !tasks_.empty(); }); lock.lock()) {
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    alone.execute(task);
  }
}

Pools::Pools(Device device, const DeviceOptions& options)
    : renderers(device, options),
      buffers(device == Device::gpu ? std::optional(options.gpu_index) : std::nullopt),
      writers(options.threads != 0 ? options.threads : clamp(tbb::info::default_concurrency(), 2, 32)) {}

}  // namespace twinray
