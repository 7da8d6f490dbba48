#include "app/mpi/world.h"

#include <fmt/ranges.h>
#include <mpi.h>

#include <iterator>
#include <sstream>

#include "base/error.h"

namespace twinray::mpi {

World::World() {
  int support = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &support);
  if (support < MPI_THREAD_MULTIPLE) throw DeviceError("this MPI was built without MPI_THREAD_MULTIPLE");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  heartbeat_.emplace(rank, size);
}

int World::count(bool condition) {
  int total = condition ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

std::vector<std::vector<std::string>> World::gather(const std::vector<std::string>& words) const {
  std::string own = fmt::to_string(fmt::join(words, " "));
  auto longest = static_cast<int>(own.size());
  MPI_Allreduce(MPI_IN_PLACE, &longest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  own.resize(longest, ' ');
  std::string all(own.size() * size, ' ');
  MPI_Allgather(own.data(), longest, MPI_CHAR, all.data(), longest, MPI_CHAR, MPI_COMM_WORLD);

  std::vector<std::vector<std::string>> lists(size);
  for (size_t index = 0; index < lists.size(); ++index) {
    std::istringstream text(all.substr(index * own.size(), own.size()));
    lists[index].assign(std::istream_iterator<std::string>(text), {});
  }
  return lists;
}

void World::finish(int status) {
  if (const auto abort_status = heartbeat_.value().finish(status)) MPI_Abort(MPI_COMM_WORLD, *abort_status);
  MPI_Finalize();
}

}  // namespace twinray::mpi
