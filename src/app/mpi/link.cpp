#include "app/mpi/link.h"

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>

namespace twinray::mpi {

constexpr std::chrono::microseconds poll_period{500};

void Link::throw_if_frozen() const {
  if (heartbeat_->is_frozen(peer_)) throw FrozenRank(fmt::format("rank {} does not answer", peer_));
}

/// Transfers bytes in pieces, calling start(buffer, first, count, request) before each and finish(buffer, first, count)
/// after. MPI cannot cancel a transfer that has begun, and continues it if a frozen peer wakes. So the bytes go through
/// a staging buffer, which is leaked to MPI if the peer freezes.
void Link::transfer(size_t size, auto start, auto finish) const {
  constexpr size_t largest = size_t{4} << 20;
  auto buffer = std::make_unique_for_overwrite<std::byte[]>(std::min(size, largest));
  for (size_t first = 0; first < size; first += largest) {
    throw_if_frozen();
    const auto count = static_cast<int>(std::min(largest, size - first));
    MPI_Request request{};
    start(buffer.get(), first, count, &request);
    for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && is_done == 0;) {
      if (heartbeat_->is_frozen(peer_)) {
        std::ignore = buffer.release();
        throw_if_frozen();
      }
      std::this_thread::yield();
    }
    finish(buffer.get(), first, count);
  }
}

void Link::send_bytes(std::span<const std::byte> bytes) const {
  const uint64_t size = bytes.size();
  for (const std::span part : {std::span<const std::byte>(std::as_bytes(std::span(&size, 1))), bytes}) {
    const auto start = [&](std::byte* buffer, size_t first, int count, MPI_Request* request) {
      std::copy_n(&part[first], count, buffer);
      MPI_Isend(buffer, count, MPI_BYTE, peer_, 0, MPI_COMM_WORLD, request);
    };
    transfer(part.size(), start, [](auto... /*piece*/) {});
  }
}

/// Returns whether a message has arrived. If none has, it sleeps for a moment first.
bool Link::poll() const {
  int has_message = 0;
  MPI_Iprobe(peer_, 0, MPI_COMM_WORLD, &has_message, MPI_STATUS_IGNORE);
  if (has_message != 0) return true;
  throw_if_frozen();
  std::this_thread::sleep_for(poll_period);
  return false;
}

size_t Link::receive_size() const {
  while (!poll()) {
  }
  uint64_t size = 0;
  receive_bytes(std::as_writable_bytes(std::span(&size, 1)));
  return size;
}

void Link::receive_bytes(std::span<std::byte> bytes) const {
  const auto start = [&](std::byte* buffer, size_t /*first*/, int count, MPI_Request* request) {
    MPI_Irecv(buffer, count, MPI_BYTE, peer_, 0, MPI_COMM_WORLD, request);
  };
  transfer(bytes.size(), start,
           [&](const std::byte* buffer, size_t first, int count) { std::copy_n(buffer, count, &bytes[first]); });
}

}  // namespace twinray::mpi
