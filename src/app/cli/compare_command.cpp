#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/common/console.h"
#include "app/cli/common/devices.h"
#include "app/cli/common/open_scene.h"
#include "app/cli/render_job.h"
#include "base/image/identity.h"

namespace twinray::cli {
namespace {

std::string describe(std::string_view label, const Outcome& outcome) {
  const Progress& progress = outcome.progress;
  return fmt::format("{}  {}  {:>12}  {:>13}  {}\n", label, image_hash(outcome.image),
                     format_duration(progress.seconds),
                     format_ray_rate(static_cast<double>(progress.rays), progress.seconds), outcome.device_name);
}

}  // namespace

ExitStatus compare_command(const RenderOptions& options) {
  DeviceChoice device(Device::gpu);
  const OpenedScene opened = open_scene(options.scene, {options.quiet});

  // The GPU goes first: it is the quicker, and the more likely to refuse the scene.
  const Outcome gpu = run_render_job(opened.scene, device.settle({options.quiet}), options, OnSignal::exit_at_once);
  const Outcome cpu = run_render_job(opened.scene, Device::cpu, options, OnSignal::exit_at_once);
  warn_of_faulty_samples(cpu.progress);

  const uint64_t differing = count_differing_pixels(cpu.image, gpu.image);
  print_result(fmt::format("{}: {} of {} pixels differ\n{}{}", differing == 0 ? "identical" : "different", differing,
                           cpu.image.pixels().size(), describe("CPU", cpu), describe("GPU", gpu)));
  return differing == 0 ? ExitStatus::done : ExitStatus::different;
}

}  // namespace twinray::cli
