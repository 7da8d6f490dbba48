#pragma once

#include <cstdio>
#include <exception>
#include <span>

namespace twinray {

/// Implements a benchmark's main(): calls `body` with the program's arguments, and turns an exception into a message
/// and an exit status of 1.
int run_benchmark(int count, char** arguments, auto body) try {
  body(std::span(arguments, count).subspan(1));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputc('\n', stderr);
  return 1;
}

}  // namespace twinray
