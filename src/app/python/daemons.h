#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include <exception>
#include <thread>

// Before 3.14, Python unwinds a daemon thread that asks for the GIL during shutdown, and in C++ that aborts the
// process. These put such a thread to sleep until the process has ended, as Python does from 3.14 on.

namespace twinray::python {

/// For work that runs Python code, which may let go of the GIL anywhere.
auto outliving_python(auto work) {
  try {
    return work();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

/// For the unwinding that meets a noexcept function first. The thread that shuts Python down calls it.
inline void let_daemons_outlive_python() {
  static const std::thread::id survivor = std::this_thread::get_id();
  static const std::terminate_handler usual = std::set_terminate([] {
    while (std::this_thread::get_id() != survivor && !std::current_exception()) pause();
    usual();
  });
}

}  // namespace twinray::python
