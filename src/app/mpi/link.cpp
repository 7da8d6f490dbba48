#include "app/mpi/link.h"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/error.h"

namespace twinray::mpi {
namespace {

/// MPI counts in ints.
void for_each_piece(auto bytes, auto transfer) {
  constexpr size_t largest = size_t{1} << 30;
  for (size_t first = 0; first < bytes.size(); first += largest)
    transfer(bytes.data() + first, static_cast<int>(std::min(largest, bytes.size() - first)));
}

}  // namespace

World::World() {
  int support = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &support);
  if (support < MPI_THREAD_MULTIPLE) throw DeviceError("this MPI was built without MPI_THREAD_MULTIPLE");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm host{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &rank_on_host);
  MPI_Comm_free(&host);
}

World::~World() { MPI_Finalize(); }

int World::count(bool condition) {
  int total = condition ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

void Link::send_bytes(std::span<const std::byte> bytes) const {
  const uint64_t size = bytes.size();
  MPI_Send(&size, 1, MPI_UINT64_T, peer_, 0, MPI_COMM_WORLD);
  for_each_piece(bytes,
                 [&](const void* data, int count) { MPI_Send(data, count, MPI_BYTE, peer_, 0, MPI_COMM_WORLD); });
}

size_t Link::receive_size() const {
  int has_come = 0;
  while (MPI_Iprobe(peer_, 0, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE) == MPI_SUCCESS && has_come == 0)
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  uint64_t size = 0;
  MPI_Recv(&size, 1, MPI_UINT64_T, peer_, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return size;
}

void Link::receive_bytes(std::span<std::byte> bytes) const {
  for_each_piece(bytes, [&](void* data, int count) {
    MPI_Recv(data, count, MPI_BYTE, peer_, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  });
}

}  // namespace twinray::mpi
