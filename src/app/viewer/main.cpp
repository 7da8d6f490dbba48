#include <cstdlib>
#include <sstream>

#include "app/flags/render_flags.h"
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

void add_viewer_flags(CLI::App& app, Options& options) {
  constexpr auto parse_scale = [](std::string_view text) { return parse_real_number(text, Range{0.5, 4}); };
  app.option_defaults()->group("Window");
  app.add_flag("--exit-when-done", options.exits_when_done, "Write the outputs and exit once the render has finished");
  app.add_flag("--denoise", options.denoises, "Filter the noise out of the picture");
  add_value_flag(app, "--reference", "FILE", options.reference, parse_path, "Compare the render with an image");
  add_value_flag(app, "--window", "WxH", options.window_size, parse_image_size, "The window's size in pixels");
  add_value_flag(app, "--ui-scale", "X", options.ui_scale, parse_scale,
                 "The interface's scale; by default the desktop's");
  app.add_flag_callback(
      "--full-resolution", [&] { options.drops_resolution = false; }, "Never drop the resolution in motion");
  app.add_flag_callback(
      "--no-interop", [&] { options.uses_interop = false; }, "Copy the GPU's frames through the host");
}

ExitStatus run(int argc, const char* const* argv) {
  hold_stop_signals();

  CLI::App app("Twinray's viewer: look around a scene, edit it, and switch between the CPU and the GPU.", "viewer");
  app.set_version_flag("--version", "Twinray " TWINRAY_VERSION, "Print the version and exit");
  Options options;
  add_render_flags(app, options);
  app.add_flag("--compare", options.compares_devices, "Render on both devices and compare")->excludes("--cpu");
  add_viewer_flags(app, options);
  app.get_option("--compare")->excludes("--reference");

  for (CLI::Option* option : app.get_options()) option->option_text(option->get_type_name() + " ");
  app.footer(footer);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {  // --help or --version
    std::ostringstream answer;
    app.exit(request, answer);
    print_result(answer.str());
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see viewer --help)", error.what()));
  }
  if (options.compares_devices) options.device = Device::gpu;

  const ThreadLimit thread_limit(options.resources);
  Application application(options);
  Workspace& workspace = application.workspace();
  const SignalWatcher signals(
      [&](ExitStatus status) { workspace.inbox.post([&, status] { workspace.stop(status); }); });
  try {
    while (!workspace.exit_status()) application.step();
  } catch (const std::exception&) {
    workspace.rescue_edits();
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
