#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>
#include <unistd.h>

// Releasing and taking Python's global interpreter lock (GIL), safely in daemon threads too.
//
// Before 3.14, Python ends a daemon thread that asks for the GIL during shutdown by unwinding its stack. That aborts
// the process when it meets a noexcept function, such as a destructor. So every place where the bindings may wait for
// the GIL catches the unwinding, and parks the thread until the process has ended, as Python itself does from 3.14 on.

namespace twinray::python {

/// Runs work that may wait for the GIL, which any Python code may do.
auto park_on_shutdown(auto work) {
  try {
    return work();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

/// Releases the GIL while it lives.
class GilRelease {
 public:
  GilRelease() : thread_(PyEval_SaveThread()) {}
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;
  ~GilRelease() {
    park_on_shutdown([&] { PyEval_RestoreThread(thread_); });
  }

 private:
  PyThreadState* thread_;
};

/// Holds the GIL while it lives.
class GilAcquire {
 public:
  GilAcquire() : state_(park_on_shutdown(PyGILState_Ensure)) {}
  GilAcquire(const GilAcquire&) = delete;
  GilAcquire& operator=(const GilAcquire&) = delete;
  ~GilAcquire() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

/// Marks a binding that runs without the GIL. Every call into the library does, since even a quick one may have to
/// wait for another thread's call on the same object.
using WithoutGil = nanobind::call_guard<GilRelease>;

auto without_gil(const auto& work) {
  const GilRelease release;
  return work();
}

}  // namespace twinray::python
