#pragma once

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

namespace twinray {

/// Limits the memory and the time of a helper program by the size of its standard input, since a damaged file may ask
/// for any amount of them.
inline void limit_resources_by_input() {
  struct stat file{};
  fstat(STDIN_FILENO, &file);
  const auto bytes = static_cast<rlim_t>(file.st_size);
  for (const auto& [resource, most] : {std::pair{RLIMIT_DATA, (rlim_t{1} << 30) + 256 * bytes},
                                       {RLIMIT_CPU, 5 + (bytes >> 19)},
                                       {RLIMIT_FSIZE, rlim_t{12} << 30},
                                       {RLIMIT_CORE, 0}}) {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
  }
}

}  // namespace twinray
