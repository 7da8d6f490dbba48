#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/common/console.h"
#include "app/cli/common/devices.h"
#include "app/cli/common/open_scene.h"
#include "app/cli/common/outputs.h"
#include "app/cli/render_job.h"
#include "app/cli/stop_signals.h"
#include "base/stopwatch.h"

namespace twinray::cli {
namespace {

std::string list_of(const std::vector<std::filesystem::path>& paths) {
  std::string list;
  for (const auto& path : paths) list += (list.empty() ? "" : ", ") + path.string();
  return list;
}

}  // namespace

ExitStatus render_command(const RenderOptions& options) {
  const Stopwatch stopwatch;
  const Narrator narrator{options.quiet};
  const Outputs outputs(options);
  DeviceChoice device(options.device);
  const OpenedScene opened = open_scene(options.scene, narrator);
  outputs.check_against(opened);
  if (const uint64_t count = opened.summary.empty_triangles; count > 0) {
    narrator.say(fmt::format("Dropped {} with no area", format_count(count, "triangle")));
  }

  Renderer renderer(device.settle(narrator), options.resources);
  const Outcome outcome = run_render_job(opened.scene, renderer, options, OnSignal::return_what_there_is);
  const Progress& progress = outcome.progress;
  warn_of_faulty_samples(progress, &options.scene);

  const std::string saved = list_of(outputs.save_images(outcome, opened.scene));
  outputs.save_stats(outcome, opened.seconds, stopwatch.seconds());
  if (progress.is_complete()) {
    narrator.say(fmt::format("Wrote {} in {} ({} rendering, at {})", saved, format_duration(stopwatch.seconds()),
                             format_duration(progress.seconds),
                             format_ray_rate(static_cast<double>(progress.rays), progress.seconds)));
  } else {
    print_warning(fmt::format("stopped at {} of {} spp; the partial image is in {}", progress.complete_spp,
                              opened.scene.settings.spp, saved));
  }
  return stop_signals::pending().value_or(ExitStatus::done);
}

}  // namespace twinray::cli
