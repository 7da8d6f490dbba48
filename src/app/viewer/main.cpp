#include <cstdlib>

#include "app/flags/render_flags.h"
#include "app/flags/value_flags.h"
#include "app/session/setup/console.h"
#include "app/session/setup/devices.h"
#include "app/viewer/ui/application.h"
#include "app/viewer/workspace/signal_watcher.h"

namespace twinray::viewer {
namespace {

constexpr const char* footer = R"(Examples:
  viewer                          opens the built-in scene
  viewer scene.json --reference earlier.exr
  viewer scene.json --size 1920x1080 --spp 256 -o out.png --exit-when-done

In the window, F1 lists the shortcuts. -o and --stats are written when the render first finishes.)";

void add_viewer_flags(Command& command, Options& options) {
  constexpr auto parse_scale = [](std::string_view text) { return parse_real_number(text, ui_scales); };
  command.set_group("Window");
  command.add_switch("--exit-when-done", options.exits_when_done,
                     "Write the outputs and exit once the render has finished");
  command.add_switch("--denoise", options.denoises, "Filter the noise out of the picture");
  add_value_flag(command, "--reference", "FILE", options.reference, parse_path, "Compare the render with an image");
  add_value_flag(command, "--window", "WxH", options.window_size, parse_image_size, "The window's size in pixels");
  add_value_flag(command, "--ui-scale", "X", options.ui_scale, parse_scale,
                 "The interface's scale; by default the last one, or the desktop's");
  command.add_switch(
      "--full-resolution", [&] { options.drops_resolution = false; }, "Never drop the resolution in motion");
  command.add_switch("--no-interop", [&] { options.uses_interop = false; }, "Copy the GPU's frames through the host");
}

ExitStatus run(int argc, const char* const* argv) {
  block_stop_signals();

  ArgumentParser parser("viewer",
                        "Twinray's viewer: look around a scene, edit it, and switch between the CPU and the GPU.");
  parser.add_version_flag();
  Command command = parser.command();
  Options options;
  add_render_flags(command, options);
  Flag compare = command.add_switch("--compare", options.compares_devices, "Render on both devices and compare");
  add_viewer_flags(command, options);
  compare.excludes("--cpu").excludes("--reference");
  parser.hide_constraints_in_help();
  parser.set_footer(footer);
  if (const std::optional<std::string> help = parser.parse(argc, argv)) {
    print_result(*help);
    return ExitStatus::done;
  }
  if (options.compares_devices) options.device = Device::gpu;

  options.scene.flags = scene_flags_of(command);
  if (!options.exits_when_done) options.preferences = Preferences::default_path();

  const ThreadLimit thread_limit(options.resources);
  Application application(options);
  Workspace& workspace = application.workspace();
  const SignalWatcher signals(
      [&](ExitStatus status) { workspace.inbox.post([&, status] { workspace.stop(status); }); });
  try {
    while (!workspace.exit_status()) application.step();
  } catch (const std::exception&) {
    workspace.save_recovery_file();
    throw;
  }

  // All that was to be written has been, and a load or a build that is under way cannot be interrupted.
  if (!workspace.activity().empty()) std::_Exit(static_cast<int>(*workspace.exit_status()));
  return *workspace.exit_status();
}

}  // namespace
}  // namespace twinray::viewer

int main(int argc, char** argv) {
  return twinray::run_program([&] { return twinray::viewer::run(argc, argv); });
}
