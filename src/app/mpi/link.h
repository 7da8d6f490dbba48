#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/mpi/heartbeat.h"
#include "base/error.h"

namespace twinray::mpi {

/// The error that is thrown when another rank has stopped answering.
class FrozenRank : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// An ordered connection to one other rank, for arrays of trivially copyable records. All ranks must have the same byte
/// order. If the peer stops answering, the functions throw FrozenRank and do not wait for ever.
class Link {
 public:
  Link(int peer, const Heartbeat& heartbeat) : peer_(peer), heartbeat_(&heartbeat) {}

  int peer() const { return peer_; }

  template <typename Range>
  void send(const Range& items) const {
    send_bytes(std::as_bytes(std::span(items.data(), items.size())));
  }

  /// Receives a vector or a string. It sleeps while it waits, which leaves the core free for tracing.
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

  /// Sends a final message, and ignores a frozen peer.
  template <typename Record>
  void try_send(const Record& record) const noexcept {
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

  void throw_if_frozen() const;
  bool poll() const;
  void transfer(size_t size, auto start, auto finish) const;

  int peer_;
  const Heartbeat* heartbeat_;
};

}  // namespace twinray::mpi
