#include "app/session/batch/worker.h"

#include <malloc.h>

#include <atomic>
#include <cstdlib>

#include "app/session/batch/channel.h"
#include "app/session/batch/model_job.h"
#include "app/session/setup/devices.h"
#include "base/error.h"
#include "base/stopwatch.h"

namespace twinray {
namespace {

Record report(Report kind, uint64_t model = 0) { return Record().add(static_cast<int>(kind)).add(model); }

[[noreturn]] void give_up(Report kind, uint64_t model, std::string_view cause) {
  send_record(worker_socket, report(kind, model).add(cause.substr(0, 8000)));
  std::_Exit(1);
}

std::unique_ptr<Pools> start_device(const std::string& name, DeviceOptions options) try {
  if (name.starts_with("gpu")) options.gpu_index = io::parse_number<uint32_t>(name.substr(3)).value_or(0);
  const std::optional<std::string> problem = name == "cpu" ? std::nullopt : find_gpu_problem(options.gpu_index);
  if (problem && name != "auto") throw DeviceError(*problem);
  auto pools = std::make_unique<Pools>(name == "cpu" || problem ? Device::cpu : Device::gpu, options);
  send_record(worker_socket,
              report(Report::started).add(describe_device(*pools->renderers.acquire([] {}))).add(problem.value_or("")));
  return pools;
} catch (const std::exception& error) {
  give_up(Report::unusable, 0, error.what());
}

void render_and_report(uint64_t index, const BatchModel& model, const BatchPlan& plan,
                       const std::function<Pools&()>& pools) try {
  const Stopwatch stopwatch;
  std::atomic<double> reported_at = -1;
  const Outcome outcome = render_model(model, plan, pools, [&](double fraction) {
    if (stopwatch.seconds() - reported_at < 0.1) return;
    reported_at = stopwatch.seconds();
    send_record(worker_socket, report(Report::progress, index).add(fraction), false);
  });
  Record record = report(Report::finished, index);
  outcome.add_to(record);
  send_record(worker_socket, record);
} catch (const std::bad_alloc&) {
  give_up(Report::broken, index, "out of memory on the host");
} catch (const std::exception& error) {
  give_up(Report::broken, index, error.what());
}

}  // namespace

void run_batch_worker(const BatchOptions& options) try {
  // NOLINTBEGIN(concurrency-mt-unsafe): no thread has started.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "8", 1);  // The renderers' streams run side by side.
  // Each image passes through several buffers of a few megabytes. Mapping those anew costs more than filling them.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // Each of malloc's arenas keeps the most that it ever held, and each model's thread may get another.
  mallopt(M_ARENA_MAX, 2);
  // NOLINTEND(concurrency-mt-unsafe)

  // Starting CUDA can take a second, in which the first models load.
  const std::shared_future<std::unique_ptr<Pools>> started =
      std::async(std::launch::async, start_device, options.worker_device.value(), options.render.resources);
  const std::function<Pools&()> pools = [&]() -> Pools& { return *std::shared_future(started).get(); };
  const BatchPlan plan(options);
  while (std::optional<Record> record = receive_record(worker_socket)) {
    const auto index = record->take_number<uint64_t>();
    std::thread(render_and_report, index,
                BatchModel{record->take(), record->take(), record->take(), record->take() == "true"}, std::cref(plan),
                std::cref(pools))
        .detach();
  }
  std::_Exit(0);
} catch (const std::exception& error) {
  give_up(Report::unusable, 0, error.what());
}

}  // namespace twinray
