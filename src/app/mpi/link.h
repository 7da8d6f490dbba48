#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/mpi/heartbeat.h"
#include "base/error.h"

namespace twinray::mpi {

class FrozenRank : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// Arrays of plain records, to and from one other rank, in order. All ranks must have the same byte order. Its
/// functions throw FrozenRank, and do not wait for ever, if the other has stopped answering.
class Link {
 public:
  Link(int peer, const Heartbeat& heartbeat) : peer_(peer), heartbeat_(&heartbeat) {}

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

  /// For a last message, which a frozen peer can do without.
  template <typename Record>
  void send_farewell(const Record& record) const noexcept {
    try {
      send_one(record);
    } catch (const FrozenRank&) {  // NOLINT(bugprone-empty-catch): the heartbeat has reported it.
    }
  }

  template <typename Record>
  Record receive_one() const {
    return receive<std::vector<Record>>().at(0);
  }

 private:
  void send_bytes(std::span<const std::byte> bytes) const;
  size_t receive_size() const;
  void receive_bytes(std::span<std::byte> bytes) const;

  void require_life() const;
  bool poll() const;
  void transfer(size_t size, auto start, auto finish) const;

  int peer_;
  const Heartbeat* heartbeat_;
};

}  // namespace twinray::mpi
