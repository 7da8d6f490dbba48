// ThreadSanitizer cannot see how oneTBB synchronises its worker threads, so this test program runs without them. The
// scheduler's threads and the viewer's are our own, and still run side by side.

#include <tbb/global_control.h>

namespace {
const tbb::global_control no_workers(tbb::global_control::max_allowed_parallelism, 1);
}

/// The first race fails the test.
extern "C" [[gnu::visibility("default")]] const char*
__tsan_default_options() {  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
  return "halt_on_error=1";
}

/// Nor can it see how oneTBB hands its own memory from one thread to the next.
extern "C" [[gnu::visibility("default")]] const char*
__tsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
  return "called_from_lib:libtbb.so\n";
}
