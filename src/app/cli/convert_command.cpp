#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/session/job/stop_signals.h"
#include "app/session/output/outputs.h"
#include "app/session/setup/console.h"
#include "app/session/setup/open_scene.h"
#include "base/stopwatch.h"
#include "scene/io/save.h"

namespace twinray::cli {

ExitStatus convert_command(const RenderOptions& options, const std::filesystem::path& output, Assets assets) {
  check_scene_destination(output);
  SceneOptions to_save = options.scene;
  to_save.loading.may_be_saved = true;
  const OpenedScene opened = open_scene(to_save, {options.quiet});
  check_is_not_an_input(output, opened.files);

  stop_signals::defer_first();  // Ending in the middle of a file would leave its temporary behind.
  const Stopwatch saving;
  save_scene(opened.scene, output, assets);
  Reporter{options.quiet}.say(fmt::format("Wrote {} ({} loading, {} saving)", output.string(),
                                          format_duration(opened.seconds), format_duration(saving.seconds())));
  return stop_signals::pending().value_or(ExitStatus::done);
}

}  // namespace twinray::cli
