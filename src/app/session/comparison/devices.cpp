#include "app/session/comparison/devices.h"

#include <fmt/format.h>

#include "app/session/setup/console.h"
#include "app/session/setup/replay.h"
#include "base/image/identity.h"

namespace twinray {
namespace {

std::string describe(const RenderResult& result) {
  const Progress& progress = result.progress;
  return fmt::format("{}, {}, {}, {}", image_hash(result.image), format_duration(progress.seconds),
                     format_ray_rate(static_cast<double>(progress.rays), progress.seconds), result.device_name);
}

}  // namespace

std::vector<ComparisonSummary::Row> DeviceComparison::rows(const SceneOptions& scene) const {
  std::vector<ComparisonSummary::Row> rows{
      {"CPU", describe(cpu)},
      {"GPU", describe(gpu)},
      {"Speed-up", fmt::format("{:.1f} times", cpu.progress.seconds / gpu.progress.seconds)}};
  if (!first_pixel) return rows;
  const std::string pixel = fmt::format("pixel {},{}", first_pixel->x, first_pixel->y);
  if (!divergence) {
    rows.push_back({"They part",
                    fmt::format("in {}, but its paths agree when traced alone: suspect a race, the film, or the kernel "
                                "of the last paths or of a debug view",
                                pixel),
                    true});
    return rows;
  }
  const SampleError::Sample sample{first_pixel->x, first_pixel->y, divergence->sample};
  rows.insert(
      rows.end(),
      {{"They part",
        fmt::format("at {}, sample {}, bounce {}, while {}", pixel, divergence->sample, divergence->bounce,
                    divergence->stage),
        true},
       {"Value",
        fmt::format("{} is {} on the CPU and {} on the GPU", divergence->value, divergence->first, divergence->second),
        true},
       {"Replay", replay_command(scene, sample, Device::cpu)},
       {"", replay_command(scene, sample, Device::gpu)}});
  return rows;
}

void DeviceComparison::add_to(JsonWriter& json) const {
  for (const RenderResult* result : {&cpu, &gpu}) {
    json.object(result == &cpu ? "cpu" : "gpu", [&] {
      json.member("device_name", result->device_name);
      json.member("image_hash", image_hash(result->image));
      json.member("seconds", result->progress.seconds);
      json.member("rays", result->progress.rays);
    });
  }
  json.member("speed_up", cpu.progress.seconds / gpu.progress.seconds);
  if (!divergence) return;
  json.object("parting", [&] {
    json.member("sample", divergence->sample);
    json.member("bounce", divergence->bounce);
    json.member("stage", divergence->stage);
    json.member("value", divergence->value);
    json.member("cpu", divergence->first);
    json.member("gpu", divergence->second);
  });
}

}  // namespace twinray
