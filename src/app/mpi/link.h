#pragma once

#include <span>
#include <string>
#include <vector>

namespace twinray::mpi {

/// MPI, for as long as it lives. Any thread may use it. A failure of MPI ends the whole job.
class World {
 public:
  /// Throws DeviceError if this MPI has no threads.
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// For how many ranks the condition holds. All of them must call it.
  static int count(bool condition);

  int rank = 0;
  int size = 0;
  int rank_on_host = 0;
};

/// Arrays of plain records, to and from one other rank, in order. All ranks must have the same byte order.
class Link {
 public:
  explicit Link(int peer) : peer_(peer) {}

  int peer() const { return peer_; }

  template <typename Range>
  void send(const Range& items) const {
    send_bytes(std::as_bytes(std::span(items.data(), items.size())));
  }

  /// A vector or a string. It sleeps as it waits, which leaves the core to those who trace.
  template <typename Container>
  Container receive() const {
    Container items(receive_size() / sizeof(typename Container::value_type), typename Container::value_type{});
    receive_bytes(std::as_writable_bytes(std::span(items)));
    return items;
  }

  template <typename Record>
  void send_one(const Record& record) const {
    send(std::span(&record, 1));
  }

  template <typename Record>
  Record receive_one() const {
    return receive<std::vector<Record>>().at(0);
  }

 private:
  void send_bytes(std::span<const std::byte> bytes) const;
  size_t receive_size() const;
  void receive_bytes(std::span<std::byte> bytes) const;

  int peer_;
};

}  // namespace twinray::mpi
