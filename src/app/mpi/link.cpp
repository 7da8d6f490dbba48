#include "app/mpi/link.h"

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>

namespace twinray::mpi {

constexpr std::chrono::microseconds poll_period{500};

void Link::require_life() const {
  if (heartbeat_->is_frozen(peer_)) throw FrozenRank(fmt::format("rank {} does not answer", peer_));
}

/// Moves bytes in pieces, with start(buffer, first, count, request) before each and finish(buffer, first, count) after.
/// MPI cannot take back a transfer that has begun, and goes on with it if a frozen peer wakes. So the bytes go through
/// a buffer that can be left to it.
void Link::transfer(size_t size, auto start, auto finish) const {
  constexpr size_t largest = size_t{4} << 20;
  auto buffer = std::make_unique_for_overwrite<std::byte[]>(std::min(size, largest));
  for (size_t first = 0; first < size; first += largest) {
    require_life();
    const auto count = static_cast<int>(std::min(largest, size - first));
    MPI_Request request{};
    start(buffer.get(), first, count, &request);
    for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && is_done == 0;) {
      if (heartbeat_->is_frozen(peer_)) {
        std::ignore = buffer.release();
        require_life();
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

/// Whether a message has come. If not, it sleeps for a moment.
bool Link::poll() const {
  int has_come = 0;
  MPI_Iprobe(peer_, 0, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
  if (has_come != 0) return true;
  require_life();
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
