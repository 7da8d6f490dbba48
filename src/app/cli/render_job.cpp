#include "app/cli/render_job.h"

#include <fmt/format.h>

#include "app/cli/common/console.h"
#include "app/cli/common/devices.h"
#include "app/cli/common/open_scene.h"
#include "app/cli/progress_display.h"
#include "app/cli/stop_signals.h"

namespace twinray::cli {

Outcome run_render_job(const Scene& scene, Renderer& renderer, const RenderOptions& options, OnSignal on_signal) {
  Narrator{options.quiet}.say(fmt::format("Rendering {} at {}x{}, {} spp, on the {}", scene_name(options.scene),
                                          scene.settings.width, scene.settings.height, scene.settings.spp,
                                          describe_device(renderer)));
  const UpdateReport update = renderer.update(scene);

  std::optional<ProgressDisplay> display;
  if (!options.quiet) display.emplace();
  renderer.render([&](const Progress& progress) {
    if (on_signal == OnSignal::return_what_there_is && progress.samples > 0) stop_signals::defer_first();
    if (display) display->show(progress);
    return !stop_signals::pending();
  });

  return {.image = renderer.image(),
          .progress = renderer.progress(),
          .update = update,
          .device = renderer.device(),
          .device_name = renderer.device_name(),
          .peak_gpu_memory = renderer.peak_gpu_memory()};
}

}  // namespace twinray::cli
