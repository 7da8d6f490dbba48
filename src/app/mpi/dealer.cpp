#include "app/mpi/dealer.h"

#include <atomic>
#include <set>
#include <thread>

#include "app/mpi/fingerprint.h"

namespace twinray::mpi {
namespace {

/// What the other ranks say to rank 0.
enum class Call : uint8_t { join, next, leave };

constexpr uint64_t past_any_end = uint64_t{1} << 62;

class Head final : public cli::Dealer {
 public:
  explicit Head(int ranks) : ranks_(ranks) {}

  ~Head() override {
    if (!is_agreed_) next_ = past_any_end;
    start_serving();
  }

  void join(const Renderer& renderer, const Fingerprint& fingerprint) override {
    const Fingerprint own = with_build(fingerprint, renderer.scene_hash());
    for (int rank = 1; rank < ranks_; ++rank) {
      if (Link(rank).receive_one<Call>() == Call::leave) {
        seen_to_.insert(rank);
      } else {
        expect_fingerprint(Link(rank), own);
      }
    }
    is_agreed_ = true;
    start_serving();
  }

  uint64_t next() override { return next_++; }

 private:
  void start_serving() {
    for (int rank = 1; rank < ranks_; ++rank) {
      if (seen_to_.insert(rank).second) servers_.emplace_back([this, rank] { serve(Link(rank)); });
    }
  }

  void serve(const Link& link) {
    for (Call call{}; (call = link.receive_one<Call>()) != Call::leave;) {
      if (call == Call::join) receive_fingerprint(link);  // Too late: there will be nothing to deal.
      if (call == Call::next) link.send_one(next_++);
    }
  }

  int ranks_;
  bool is_agreed_ = false;
  std::set<int> seen_to_;  ///< The ranks that have left or have a server.
  std::atomic<uint64_t> next_ = 0;
  std::vector<std::jthread> servers_;
};

class Hand final : public cli::Dealer {
 public:
  ~Hand() override { head_.send_one(Call::leave); }

  void join(const Renderer& renderer, const Fingerprint& fingerprint) override {
    const Fingerprint own = with_build(fingerprint, renderer.scene_hash());
    head_.send_one(Call::join);
    send_fingerprint(head_, own);
  }

  uint64_t next() override {
    head_.send_one(Call::next);
    return head_.receive_one<uint64_t>();
  }

 private:
  Link head_{0};
};

}  // namespace

std::unique_ptr<cli::Dealer> make_dealer(const World& world) {
  if (world.rank == 0) return std::make_unique<Head>(world.size);
  return std::make_unique<Hand>();
}

}  // namespace twinray::mpi
