// Preloaded into a rank of render-mpi, this makes its second long pass hang, as on a GPU that has stopped. The rest of
// the process goes on running.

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
  static std::atomic<int> long_calls = 0;
  const std::clock_t start = std::clock();
  real(task, context, waiter, waiter_context);
  if (std::clock() - start < CLOCKS_PER_SEC / 40 || ++long_calls < 2) return;
  for (;;) pause();
}
