#include <sstream>

#include "app/cli/commands.h"
#include "app/cli/common/console.h"
#include "app/cli/common/devices.h"
#include "app/cli/common/flags.h"
#include "app/cli/stop_signals.h"
#include "scene/io/json/schema.h"

namespace twinray::cli {
namespace {

constexpr const char* footer = R"(Examples:
  render                          writes the built-in scene to default.png
  render --gpu scene.json --size 1920x1080 --spp 256 -o out.exr -o out.png
  render model.glb                frames and lights the model, and writes model.png
  render --compare scene.json     checks that the CPU and the GPU agree

Exit status: 0 done, 1 the images differ, 2 bad arguments or input, 3 the device
is missing, out of memory or failed, 4 output failed, 130 or 143 stopped.)";

/// A subcommand takes flags of its own, and refuses those of plain `render`.
CLI::App& add_subcommand(CLI::App& app, const std::string& name, const std::string& description) {
  CLI::App& subcommand = *app.add_subcommand(name, description);
  for (CLI::Option* option : app.get_options()) subcommand.excludes(option);
  return subcommand;
}

ExitStatus run(int argc, const char* const* argv) {
  stop_signals::install();

  CLI::App app("Twinray: a path tracer whose CPU and GPU give the same bits.", "render");
  app.set_version_flag("--version", "Twinray " TWINRAY_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);

  RenderOptions options;
  add_render_flags(app, options);
  bool compare = false;
  app.add_flag("--compare", compare, "Render on both devices and compare the images")
      ->excludes("--cpu", "--gpu", "--output", "--stats");

  CLI::App& info = add_subcommand(app, "info", "Say what a scene holds, without rendering");
  add_loading_flags(info, options);
  bool as_json = false;
  info.add_flag("--json", as_json, "Answer in JSON");

  CLI::App& convert = add_subcommand(app, "convert", "Write any readable scene as scene.json");
  add_loading_flags(convert, options);
  convert.get_option("SCENE")->description("The scene file")->required();
  std::filesystem::path converted;
  add_value_flag(convert, "OUT", "", converted, parse_path, "The .json file to write")
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
      ->required();
  add_quiet_flag(convert, options);
  add_settings_flags(convert, options.scene);

  const CLI::App& schema = add_subcommand(app, "schema", "Print the JSON Schema of scene.json, for editors");

  // The help shows each flag's placeholder alone, without the list of the flags that it excludes.
  for (CLI::Option* option : app.get_options()) option->option_text(option->get_type_name() + " ");
  app.footer(footer);  // Last, or the subcommands would inherit it.
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {  // --help or --version
    std::ostringstream answer;
    app.exit(request, answer);
    print_result(answer.str());
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see render --help)", error.what()));
  }

  if (schema.parsed()) {
    print_result(io::scene_schema());
    return ExitStatus::done;
  }
  const ThreadLimit thread_limit(options.resources);
  if (info.parsed()) return info_command(options.scene, as_json);
  if (convert.parsed()) return convert_command(options, converted);
  return compare ? compare_command(options) : render_command(options);
}

}  // namespace
}  // namespace twinray::cli

int main(int argc, char** argv) {
  return twinray::cli::run_program([&] { return twinray::cli::run(argc, argv); });
}
