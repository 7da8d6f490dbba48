#include "app/session/batch/supervisor.h"

#include <poll.h>
#include <tbb/info.h>

#include <algorithm>
#include <deque>
#include <list>
#include <map>

#include "app/session/batch/channel.h"
#include "app/session/batch/worker_process.h"
#include "app/session/setup/console.h"
#include "base/error.h"
#include "base/stopwatch.h"

namespace twinray {
namespace {

/// Names the devices as workers take them. It starts CUDA on none, which only their workers need.
std::set<std::string> device_names(const BatchOptions& options) {
  const RenderOptions& render = options.render;
  if (options.job.devices.empty() && !render.device) return {"auto"};
  std::set<std::string> names;
  for (const auto& [device, index] : options.job.devices.empty()
                                         ? std::vector<DeviceName>{{render.device.value(), render.resources.gpu_index}}
                                         : options.job.devices) {
    if (device == Device::cpu) names.insert("cpu");
    if (device == Device::gpu && index) names.insert(fmt::format("gpu{}", *index));
    for (size_t gpu = 0, count = device == Device::gpu && !index ? visible_gpus().size() : 0; gpu < count; ++gpu)
      names.insert(fmt::format("gpu{}", gpu));
  }
  return names.empty() ? std::set<std::string>{"gpu0"} : names;
}

struct RunningModel {
  Stopwatch stopwatch;
  double silent_seconds = 0;
  double fraction = 0;
};

/// A device, and the process that works on it.
struct DeviceSlot {
  std::string device;
  std::optional<WorkerProcess> process;
  bool was_announced = false;
  std::map<uint64_t, RunningModel> running;
  std::deque<uint64_t> suspects;  ///< The models that were running when a process failed.
  bool is_trying_suspect = false;
};

class Supervisor {
 public:
  Supervisor(const BatchOptions& options, BatchClient& client) : options_(options), client_(client) {
    for (const std::string& name : device_names(options)) slots_.emplace_back().device = name;
  }

  void run() {
    for (Stopwatch since_last; goes_on_;) {
      hand_out_models();
      if (is_idle()) return;
      receive_reports();
      // Time in which this process was stopped too, as by Ctrl-Z, does not count.
      watch_for_hangs(min(std::exchange(since_last, {}).seconds(), 1.0));

      double under_way = 0;
      for (const DeviceSlot& slot : slots_) {
        for (const auto& [index, model] : slot.running) under_way += model.fraction;
      }
      client_.show_progress(under_way);
    }
  }

 private:
  bool is_idle() const {
    return std::ranges::all_of(slots_, [](const DeviceSlot& slot) { return slot.running.empty(); });
  }

  /// A GPU needs several models to be loading and writing while it traces another.
  size_t capacity_of(const DeviceSlot& slot) const {
    const auto cores = static_cast<size_t>(options_.render.resources.threads != 0 ? options_.render.resources.threads
                                                                                  : tbb::info::default_concurrency());
    return slot.device == "cpu" ? 2 : clamp<size_t>(cores / 2, 2, 8);
  }

  std::optional<uint64_t> next_model() {
    if (returned_.empty()) return client_.next(is_idle());
    const uint64_t index = returned_.front();
    returned_.pop_front();
    return index;
  }

  void hand_out_models() {
    for (DeviceSlot& slot : slots_) {
      if (!slot.running.empty()) continue;
      slot.is_trying_suspect = !slot.suspects.empty();
      if (!slot.is_trying_suspect) continue;
      start(slot, slot.suspects.front());
      slot.suspects.pop_front();
    }
    // One at a time for each device, so that a few models are spread over all of them.
    for (bool has_room = true; std::exchange(has_room, false);) {
      for (DeviceSlot& slot : slots_) {
        if (slot.is_trying_suspect || slot.running.size() >= capacity_of(slot)) continue;
        const std::optional<uint64_t> index = next_model();
        if (!index) return;
        start(slot, *index);
        has_room = true;
      }
    }
  }

  void start(DeviceSlot& slot, uint64_t index) {
    if (!slot.process) slot.process.emplace(options_.arguments, slot.device);
    const BatchModel& model = client_.model(index);
    constexpr size_t longest_path = 8192;  // Twice what the system takes, so a cut one fails as the whole would.
    send_record(slot.process->socket(), Record()
                                            .add(index)
                                            .add(model.path.native().substr(0, longest_path))
                                            .add(model.name.substr(0, longest_path))
                                            .add(model.root.native().substr(0, longest_path))
                                            .add(model.is_from_folder));
    slot.running[index] = {};
  }

  void receive_reports() {
    for (int milliseconds = 100; goes_on_; milliseconds = 0) {
      std::vector<pollfd> sockets;
      for (const DeviceSlot& slot : slots_) sockets.push_back({slot.process ? slot.process->socket() : -1, POLLIN, 0});
      if (poll(sockets.data(), sockets.size(), milliseconds) <= 0) return;
      auto slot = slots_.begin();
      for (const pollfd& socket : sockets) {
        const bool is_usable = socket.revents == 0 || receive_report(*slot);
        slot = is_usable ? std::next(slot) : slots_.erase(slot);
      }
    }
  }

  /// Returns whether the device is still usable.
  bool receive_report(DeviceSlot& slot) {
    std::optional<Record> record = receive_record(slot.process.value().socket());
    if (!record) {
      replace_process(slot, slot.process.value().describe_end());
      return true;
    }
    const auto kind = static_cast<Report>(record->take_number<uint32_t>());
    const auto index = record->take_number<uint64_t>();
    if (kind == Report::unusable) give_up_on(slot, record->take());
    if (kind == Report::broken) replace_process(slot, record->take());
    if (kind == Report::started && !std::exchange(slot.was_announced, true)) {
      const std::string device = record->take();
      if (const std::string problem = record->take(); !problem.empty())
        client_.say("note: the GPU is not used: " + problem);
      client_.say("Rendering on the " + device);
    }
    if (kind == Report::progress && slot.running.contains(index)) {
      slot.running[index].silent_seconds = 0;
      slot.running[index].fraction = record->take_number<double>();
    }
    if (kind == Report::finished) finish(slot, index, Outcome::take_from(*record));
    return kind != Report::unusable;
  }

  void finish(DeviceSlot& slot, uint64_t index, const Outcome& outcome) {
    goes_on_ = client_.finished(index, outcome, slot.running[index].stopwatch.seconds()) && goes_on_;
    slot.running.erase(index);
  }

  void replace_process(DeviceSlot& slot, const std::string& cause) {
    slot.process.reset();
    if (slot.is_trying_suspect && !slot.running.empty()) {
      const uint64_t index = slot.running.begin()->first;
      finish(slot, index, {.cause = fmt::format("{}: {}", client_.model(index).path.string(), cause)});
    }
    for (const auto& [index, model] : std::exchange(slot.running, {})) slot.suspects.push_back(index);
  }

  void give_up_on(DeviceSlot& slot, const std::string& cause) {
    if (slots_.size() == 1) throw DeviceError(cause);
    client_.warn(fmt::format("going on without {}: {}", slot.device, cause));
    for (const auto& [index, model] : slot.running) returned_.push_back(index);
    returned_.insert(returned_.end(), slot.suspects.begin(), slot.suspects.end());
  }

  void watch_for_hangs(double seconds) {
    for (DeviceSlot& slot : slots_) {
      bool has_hung = false;
      for (auto& [index, model] : slot.running)
        has_hung = (model.silent_seconds += seconds) > options_.timeout || has_hung;
      if (has_hung)
        replace_process(slot, fmt::format("it made no progress for {}; --timeout allows longer",
                                          format_duration(options_.timeout)));
    }
  }

  const BatchOptions& options_;
  BatchClient& client_;
  std::list<DeviceSlot> slots_;
  std::deque<uint64_t> returned_;  ///< The models of devices that could not be used.
  bool goes_on_ = true;
};

}  // namespace

void supervise(const BatchOptions& options, BatchClient& client) { Supervisor(options, client).run(); }

}  // namespace twinray
