#include "app/session/batch/worker_process.h"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>
#include <vector>

#include "app/session/batch/channel.h"
#include "base/helper_program.h"

namespace twinray {

WorkerProcess::WorkerProcess(std::span<const std::string> arguments, const std::string& device) {
  std::array<int, 2> ends{};
  check_posix(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()));
  socket_.emplace(ends[0]);
  const FileDescriptor theirs(ends[1]);

  std::vector<std::string> texts(arguments.begin(), arguments.end());
  texts.insert(texts.begin() + 2, "--worker=" + device);
  id_ = start_program("/proc/self/exe", std::move(texts), {{theirs.number(), worker_socket}});
}

WorkerProcess::~WorkerProcess() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  // Its successor needs the GPU's memory. But a process that is stuck in a driver or on a network drive may never end.
  for (int attempt = 0; attempt < 5000 && waitpid(id_, nullptr, WNOHANG) == 0; ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

std::string WorkerProcess::describe_end() {
  int status = 0;
  std::ignore = TEMP_FAILURE_RETRY(waitpid(std::exchange(id_, 0), &status, 0));
  if (!WIFSIGNALED(status))
    return fmt::format("the process that rendered it ended with status {}", WEXITSTATUS(status));
  const int signal = WTERMSIG(status);
  if (signal == SIGKILL) return "the process that rendered it was killed, perhaps for lack of memory";
  return fmt::format("the process that rendered it crashed with signal {}", signal);
}

}  // namespace twinray
