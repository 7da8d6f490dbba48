#include "app/session/setup/exit_status.h"

#include <csignal>
#include <new>
#include <tuple>

#include "app/session/setup/console.h"
#include "base/error.h"

namespace twinray {

int run_program(const std::function<ExitStatus()>& body) {
  // A closed pipe or a limit on file sizes should fail the write, which cleans up and reports, and not kill us in it.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);

  const auto fail = [](ExitStatus status, std::string_view message) {
    print_error(message);
    return static_cast<int>(status);
  };
  try {
    return static_cast<int>(body());
  } catch (const InputError& error) {
    return fail(ExitStatus::bad_input, error.what());
  } catch (const OutputError& error) {
    return fail(ExitStatus::output_failed, error.what());
  } catch (const std::bad_alloc&) {
    return fail(ExitStatus::device_failed, "out of memory on the host; try a smaller --size or a smaller scene");
  } catch (const std::exception& error) {  // DeviceError, or the system refusing something such as a thread
    return fail(ExitStatus::device_failed, error.what());
  }
}

}  // namespace twinray
