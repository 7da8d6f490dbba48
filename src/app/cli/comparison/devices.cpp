#include "app/cli/comparison/devices.h"

#include <fmt/format.h>

#include "app/cli/common/console.h"
#include "app/cli/common/replay.h"
#include "base/image/identity.h"

namespace twinray::cli {
namespace {

std::string describe(const Outcome& outcome) {
  const Progress& progress = outcome.progress;
  return fmt::format("{}, {}, {}, {}", image_hash(outcome.image), format_duration(progress.seconds),
                     format_ray_rate(static_cast<double>(progress.rays), progress.seconds), outcome.device_name);
}

}  // namespace

std::vector<Findings::Row> DeviceComparison::rows(const SceneOptions& scene) const {
  std::vector<Findings::Row> rows{
      {"CPU", describe(cpu)},
      {"GPU", describe(gpu)},
      {"Speed-up", fmt::format("{:.1f} times", cpu.progress.seconds / gpu.progress.seconds)}};
  if (!first_pixel) return rows;
  const std::string pixel = fmt::format("pixel {},{}", first_pixel->x, first_pixel->y);
  if (!parting) {
    rows.push_back({"They part",
                    fmt::format("in {}, but its paths agree when traced alone: suspect a race, the film, or the kernel "
                                "of the last paths or of a debug view",
                                pixel),
                    true});
    return rows;
  }
  const SampleError::Sample sample{first_pixel->x, first_pixel->y, parting->sample};
  rows.insert(
      rows.end(),
      {{"They part",
        fmt::format("at {}, sample {}, bounce {}, while {}", pixel, parting->sample, parting->bounce, parting->stage),
        true},
       {"Value", fmt::format("{} is {} on the CPU and {} on the GPU", parting->value, parting->first, parting->second),
        true},
       {"Replay", replay_command(scene, sample, Device::cpu)},
       {"", replay_command(scene, sample, Device::gpu)}});
  return rows;
}

void DeviceComparison::add_to(JsonWriter& json) const {
  for (const Outcome* outcome : {&cpu, &gpu}) {
    json.object(outcome == &cpu ? "cpu" : "gpu", [&] {
      json.member("device_name", outcome->device_name);
      json.member("image_hash", image_hash(outcome->image));
      json.member("seconds", outcome->progress.seconds);
      json.member("rays", outcome->progress.rays);
    });
  }
  json.member("speed_up", cpu.progress.seconds / gpu.progress.seconds);
  if (!parting) return;
  json.object("parting", [&] {
    json.member("sample", parting->sample);
    json.member("bounce", parting->bounce);
    json.member("stage", parting->stage);
    json.member("value", parting->value);
    json.member("cpu", parting->first);
    json.member("gpu", parting->second);
  });
}

}  // namespace twinray::cli
