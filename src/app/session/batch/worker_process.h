#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>

#include "base/file_descriptor.h"

namespace twinray {

/// Another run of this program as a batch's worker. It is killed when this is destroyed.
class WorkerProcess {
 public:
  /// `arguments` are this program's, of which the second is "batch". Throws std::system_error.
  WorkerProcess(std::span<const std::string> arguments, const std::string& device);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  int socket() const { return socket_.value().number(); }

  /// Waits for a process whose socket has closed, and says how it ended.
  std::string describe_end();

 private:
  std::optional<FileDescriptor> socket_;
  pid_t id_ = 0;
};

}  // namespace twinray
