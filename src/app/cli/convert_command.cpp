#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/common/console.h"
#include "app/cli/common/open_scene.h"
#include "app/cli/common/outputs.h"
#include "app/cli/job/stop_signals.h"
#include "base/stopwatch.h"
#include "scene/io/save.h"

namespace twinray::cli {

ExitStatus convert_command(const RenderOptions& options, const std::filesystem::path& output) {
  check_scene_destination(output);
  const OpenedScene opened = open_scene(options.scene, {options.quiet});
  check_is_not_an_input(output, opened.files);

  if (has_unsaved_animation(opened.scene)) print_warning(unsaved_animation_warning);
  stop_signals::defer_first();  // Ending in the middle of a file would leave its temporary behind.
  const Stopwatch saving;
  save_scene(opened.scene, output);
  Narrator{options.quiet}.say(fmt::format("Wrote {} ({} loading, {} saving)", output.string(),
                                          format_duration(opened.seconds), format_duration(saving.seconds())));
  return stop_signals::pending().value_or(ExitStatus::done);
}

}  // namespace twinray::cli
