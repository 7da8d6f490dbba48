#include "app/mpi/frame_scheduler.h"

#include <atomic>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "app/mpi/fingerprint.h"
#include "app/session/job/stop_signals.h"

namespace twinray::mpi {
namespace {

/// The messages that the other ranks send to rank 0.
enum class Message : uint8_t { join, next, give_back, leave };

/// An image index past the end of any sequence, which tells a rank that no work is left.
constexpr uint64_t no_more_images = uint64_t{1} << 62;

/// The scheduler on rank 0. It answers each other rank on a thread of its own.
class RootFrameScheduler final : public FrameScheduler {
 public:
  explicit RootFrameScheduler(const World& world) : world_(world) {}

  ~RootFrameScheduler() override {
    if (!has_joined_) next_ = no_more_images;
    start_serving();
  }

  void join(const Fingerprint& fingerprint, const std::string& input_hash, uint64_t image_count) override {
    const Fingerprint own = with_version_and_scene(fingerprint, input_hash);
    for (int rank = 1; rank < world_.size; ++rank) {
      if (!admit(world_.link_to(rank), own)) handled_ranks_.insert(rank);
    }
    image_count_ = image_count;
    has_joined_ = true;
    start_serving();
  }

  Assignment next() override {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      // Read this first, because a server thread requeues its images before it ends.
      const bool is_alone = active_servers_ == 0;
      const Assignment assigned = assign_next();
      if (assigned.index < image_count_) own_.push_back(assigned.index);
      if (assigned.index < image_count_ || is_alone || stop_signals::pending()) return assigned;
    }
  }

  void give_back() override { requeue(std::exchange(own_, {})); }

  bool would_wait() override {
    const std::scoped_lock lock(mutex_);
    return requeued_.empty() && next_ >= image_count_;
  }

 private:
  /// Waits for a rank's first message and checks its fingerprint. Returns whether the rank takes part.
  static bool admit(const Link& link, const Fingerprint& own) try {
    if (link.receive_one<Message>() == Message::leave) return false;
    expect_fingerprint(link, own);
    return true;
  } catch (const FrozenRank&) {
    return false;
  }

  Assignment assign_next() {
    const std::scoped_lock lock(mutex_);
    if (requeued_.empty()) return {next_++};
    const uint64_t index = requeued_.front();
    requeued_.pop_front();
    return {index, true};
  }

  void requeue(const std::vector<uint64_t>& indices) {
    const std::scoped_lock lock(mutex_);
    requeued_.insert(requeued_.end(), indices.begin(), indices.end());
  }

  void start_serving() {
    for (int rank = 1; rank < world_.size; ++rank) {
      if (!handled_ranks_.insert(rank).second) continue;
      ++active_servers_;
      servers_.emplace_back([this, rank] { serve(world_.link_to(rank)); });
    }
  }

  void serve(const Link& link) {
    // Files are written in the background, so a request for more does not mean that an image is done.
    std::vector<uint64_t> assigned;
    try {
      for (Message message{}; (message = link.receive_one<Message>()) != Message::leave;) {
        // The job failed before this rank joined, so it will get no images.
        if (message == Message::join) receive_fingerprint(link);
        if (message == Message::give_back) requeue(std::exchange(assigned, {}));
        if (message != Message::next) continue;
        const Assignment next = assign_next();
        if (next.index < image_count_) assigned.push_back(next.index);
        link.send_one(next);
      }
    } catch (const FrozenRank&) {
      requeue(assigned);
    }
    --active_servers_;
  }

  const World& world_;
  bool has_joined_ = false;
  uint64_t image_count_ = 0;
  std::set<int> handled_ranks_;  ///< The ranks that have left or have a server thread.
  std::vector<uint64_t> own_;    ///< What this rank has assigned to itself.
  std::atomic<int> active_servers_ = 0;

  std::mutex mutex_;
  uint64_t next_ = 0;
  std::deque<uint64_t> requeued_;

  std::vector<std::jthread> servers_;
};

/// The scheduler on every other rank. It asks rank 0 for each image.
class RemoteFrameScheduler final : public FrameScheduler {
 public:
  explicit RemoteFrameScheduler(const World& world) : root_(world.link_to(0)), heartbeat_(world.heartbeat()) {}
  ~RemoteFrameScheduler() override { root_.try_send(Message::leave); }

  void join(const Fingerprint& fingerprint, const std::string& input_hash, uint64_t /*image_count*/) override {
    const Fingerprint own = with_version_and_scene(fingerprint, input_hash);
    root_.send_one(Message::join);
    send_fingerprint(root_, own);
  }

  Assignment next() override {
    root_.send_one(Message::next);
    return root_.receive_one<Assignment>();
  }

  void give_back() override { root_.try_send(Message::give_back); }

  void watch(const std::function<void()>& trace_tile) override { heartbeat_.watch(trace_tile); }

 private:
  Link root_;
  Heartbeat& heartbeat_;
};

}  // namespace

std::unique_ptr<FrameScheduler> make_frame_scheduler(const World& world) {
  if (world.rank == 0) return std::make_unique<RootFrameScheduler>(world);
  return std::make_unique<RemoteFrameScheduler>(world);
}

}  // namespace twinray::mpi
