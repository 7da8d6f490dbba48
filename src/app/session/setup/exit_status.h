#pragma once

#include <cstdint>
#include <functional>

namespace twinray {

enum class ExitStatus : uint8_t {
  done = 0,
  different = 1,
  bad_input = 2,
  device_failed = 3,
  output_failed = 4,
  out_of_time = 124,  ///< The status that timeout(1) uses.
  interrupted = 130,  ///< By SIGINT. Any other signal gives 128 plus its number too.
  terminated = 143,   ///< By SIGTERM.
};

/// Runs the body of a program and gives what main() should return. An exception becomes a message and a status.
int run_program(const std::function<ExitStatus()>& body);

}  // namespace twinray
