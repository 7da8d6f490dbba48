// Preloaded into a rank of render-mpi, this makes a pass hang, as on a GPU that has stopped, once the passes have taken
// a fifth of a second of processor time. The rest of the process goes on running.

#include <dlfcn.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

/// All of oneTBB's parallel algorithms wait here.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
[[gnu::visibility("default")]] void tbb::detail::r1::execute_and_wait(d1::task& task, d1::task_group_context& context,
                                                                      d1::wait_context& waiter,
                                                                      d1::task_group_context& waiter_context) {
  static const auto real = reinterpret_cast<decltype(&execute_and_wait)>(
      dlsym(RTLD_NEXT,
            "_ZN3tbb6detail2r116execute_and_waitERNS0_2d14taskERNS2_18task_group_contextERNS2_12wait_contextES6_"));
  static std::atomic<std::clock_t> spent = 0;
  const std::clock_t start = std::clock();
  real(task, context, waiter, waiter_context);
  spent += std::clock() - start;
  if (spent < CLOCKS_PER_SEC / 5) return;
  for (;;) pause();
}
