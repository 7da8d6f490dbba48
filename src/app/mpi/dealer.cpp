#include "app/mpi/dealer.h"

#include <atomic>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "app/mpi/fingerprint.h"
#include "app/session/job/stop_signals.h"

namespace twinray::mpi {
namespace {

/// What the other ranks say to rank 0.
enum class Call : uint8_t { join, next, leave };

constexpr uint64_t past_any_end = uint64_t{1} << 62;

class Head final : public FrameScheduler {
 public:
  explicit Head(const World& world) : world_(world) {}

  ~Head() override {
    if (!is_agreed_) next_ = past_any_end;
    start_serving();
  }

  void join(const Renderer& renderer, const Fingerprint& fingerprint, uint64_t image_count) override {
    const Fingerprint own = with_build(fingerprint, renderer.scene_hash());
    for (int rank = 1; rank < world_.size; ++rank) {
      if (!admit(world_.link_to(rank), own)) seen_to_.insert(rank);
    }
    image_count_ = image_count;
    is_agreed_ = true;
    start_serving();
  }

  Assignment next() override {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      const bool is_alone = serving_ == 0;  // Before dealing, as a server hands its images back before it ends.
      const Assignment dealt = deal();
      if (dealt.index < image_count_ || is_alone || stop_signals::pending()) return dealt;
    }
  }

 private:
  /// Returns whether the rank takes part.
  static bool admit(const Link& link, const Fingerprint& own) try {
    if (link.receive_one<Call>() == Call::leave) return false;
    expect_fingerprint(link, own);
    return true;
  } catch (const FrozenRank&) {
    return false;
  }

  Assignment deal() {
    const std::scoped_lock lock(mutex_);
    if (handed_back_.empty()) return {next_++};
    const uint64_t index = handed_back_.front();
    handed_back_.pop_front();
    return {index, true};
  }

  void start_serving() {
    for (int rank = 1; rank < world_.size; ++rank) {
      if (!seen_to_.insert(rank).second) continue;
      ++serving_;
      servers_.emplace_back([this, rank] { serve(world_.link_to(rank)); });
    }
  }

  void serve(const Link& link) {
    std::vector<uint64_t>
        dealt;  // Files are written in the background, so asking for more does not mean that any is done.
    try {
      for (Call call{}; (call = link.receive_one<Call>()) != Call::leave;) {
        if (call == Call::join) receive_fingerprint(link);  // Too late: there will be nothing to deal.
        if (call != Call::next) continue;
        const Assignment next = deal();
        if (next.index < image_count_) dealt.push_back(next.index);
        link.send_one(next);
      }
    } catch (const FrozenRank&) {
      const std::scoped_lock lock(mutex_);
      handed_back_.insert(handed_back_.end(), dealt.begin(), dealt.end());
    }
    --serving_;
  }

  const World& world_;
  bool is_agreed_ = false;
  uint64_t image_count_ = 0;
  std::set<int> seen_to_;  ///< The ranks that have left or have a server.
  std::atomic<int> serving_ = 0;

  std::mutex mutex_;
  uint64_t next_ = 0;
  std::deque<uint64_t> handed_back_;

  std::vector<std::jthread> servers_;
};

class Hand final : public FrameScheduler {
 public:
  explicit Hand(const World& world) : head_(world.link_to(0)), heartbeat_(world.heartbeat()) {}
  ~Hand() override { head_.send_farewell(Call::leave); }

  void join(const Renderer& renderer, const Fingerprint& fingerprint, uint64_t /*image_count*/) override {
    const Fingerprint own = with_build(fingerprint, renderer.scene_hash());
    head_.send_one(Call::join);
    send_fingerprint(head_, own);
  }

  Assignment next() override {
    head_.send_one(Call::next);
    return head_.receive_one<Assignment>();
  }

  void watch(const std::function<void()>& pass) override { heartbeat_.watch(pass); }

 private:
  Link head_;
  Heartbeat& heartbeat_;
};

}  // namespace

std::unique_ptr<FrameScheduler> make_frame_scheduler(const World& world) {
  if (world.rank == 0) return std::make_unique<Head>(world);
  return std::make_unique<Hand>(world);
}

}  // namespace twinray::mpi
