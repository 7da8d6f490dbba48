
#include <functional>
#include <map>

#include "app/cli/commands.h"
#include "app/cli/comparison_flags.h"
#include "app/flags/batch_flags.h"
#include "app/flags/job_flags.h"
#include "app/flags/render_flags.h"
#include "app/flags/value_flags.h"
#include "app/session/batch/run_batch.h"
#include "app/session/job/run_job.h"
#include "app/session/job/stop_signals.h"
#include "app/session/setup/console.h"
#include "app/session/setup/devices.h"
#include "app/session/setup/replay.h"
#include "scene/io/formats/json/schema.h"

namespace twinray::cli {
namespace {

constexpr const char* footer = R"(Examples:
  render                          writes the built-in scene to default.png
  render --gpu scene.json --size 1920x1080 --spp 256 -o out.exr -o out.png
  render model.glb                frames and lights the model, and writes model.png
  render model.glb --studio       puts it on white, with a contact shadow
  render model.glb --turntable 36 writes model.0000.png to model.0035.png
  render batch models --views 24  writes out/NAME/0000.png and on for each model
  render --compare scene.json     checks that the CPU and the GPU agree
  render diff reference.exr test.exr --report diff.html
  render trace scene.json --pixel 320,200 --sample 7

Exit status: 0 done, 1 the images differ or the self-test failed, 2 bad arguments
or input, 3 the device is missing, out of memory or failed, 4 output failed, 124
the time limit left work to do, 128 + N stopped by signal N.)";

/// The commands of the program: their flags, and what those have been set to.
class CommandLine {
 public:
  CommandLine() {
    parser_.add_version_flag();
    add_render_flags(render_, options_);
    const std::vector<Flag> job_flags = add_job_flags(render_, options_, job_);
    Flag compare = render_.add_switch("--compare", compares_, "Render on both devices and compare the images");
    for (const char* name : {"--cpu", "--gpu", "--output", "--stats"}) compare.excludes(name);
    for (const Flag flag : job_flags) compare.excludes(flag);
    for (Flag flag : add_comparison_flags(render_, diff_)) flag.needs(compare);

    Command batch = add_command("batch", batch_summary, [this] { return run_batch(batch_); });
    add_batch_flags(batch, batch_);
    add_info();
    add_convert();
    add_diff();
    add_merge();
    add_trace();
    add_selftest();
    add_command("schema", "Print the JSON Schema of scene.json, for editors", [] {
      print_result(io::scene_schema());
      return ExitStatus::done;
    });

    parser_.hide_constraints_in_help();
    parser_.set_footer(footer);
  }

  ExitStatus run(int argc, const char* const* argv) {
    if (const std::optional<std::string> help = parser_.parse(argc, argv)) {
      print_result(*help);
      return ExitStatus::done;
    }
    const std::optional<Command> subcommand = render_.chosen_subcommand();
    options_.scene.flags = scene_flags_of(subcommand.value_or(render_));
    const bool is_batch = subcommand && subcommand->name() == "batch";
    if (is_batch) note_batch_arguments(*subcommand, std::span(argv, argc), batch_);
    const ThreadLimit thread_limit((is_batch ? batch_.render : options_).resources);
    try {
      if (subcommand) return actions_.at(subcommand->name())();
      if (compares_) return compare_command(options_, diff_);
      return run_render(options_, job_);
    } catch (const SampleError& error) {
      throw with_replay(error, options_.scene);
    }
  }

 private:
  Command add_command(const std::string& name, const std::string& description, std::function<ExitStatus()> action) {
    actions_[name] = std::move(action);
    return render_.add_subcommand(name, description);
  }

  static void add_required_path(Command& command, const std::string& name, std::filesystem::path& path,
                                const std::string& help) {
    add_value_flag(command, name, "", path, parse_path, help).at_most_once().required();
  }

  void add_info() {
    Command command = add_command("info", "Say what a scene holds, without rendering",
                                  [this] { return info_command(options_.scene, as_json_); });
    add_loading_flags(command, options_);
    add_field_flag(command, "--fps", options_.scene.fps, &RenderSettings::fps, "Count the frames at this rate");
    command.add_switch("--json", as_json_, "Answer in JSON");
  }

  void add_convert() {
    Command command = add_command("convert", "Write any readable scene as scene.json",
                                  [this] { return convert_command(options_, paths_[0], assets_); });
    command.add_switch(
        "--references", [this] { assets_ = Assets::referenced; },
        "Name models and images where they are, and do not pack copies");
    add_loading_flags(command, options_);
    command.flag("SCENE").set_help("The scene file").required();
    add_required_path(command, "OUT", paths_[0], "The .json file to write");
    add_quiet_flag(command, options_);
    add_settings_flags(command, options_.scene);
    add_display_flags(command, options_.scene);
  }

  void add_diff() {
    Command command = add_command("diff", "Compare two images", [this] { return diff_command(paths_, diff_); });
    add_required_path(command, "A", paths_[0], "The reference");
    add_required_path(command, "B", paths_[1], "The image to test");
    add_comparison_flags(command, diff_);
    add_diff_flags(command, diff_);
  }

  void add_merge() {
    Command command =
        add_command("merge", "Add up partial renders", [this] { return run_merge(parts_, options_, job_); });
    const auto store_parts = [this](const std::vector<std::string>& paths) {
      parts_.assign(paths.begin(), paths.end());
    };
    command.add_positional_list("CHECKPOINT", store_parts, "From --samples or --checkpoint").required();
    add_output_flags(command, options_);
    add_value_flag(command, "--checkpoint", "FILE", job_.checkpoint, parse_path,
                   "Write their sum as a checkpoint, even if parts are missing");
    add_result_flags(command, options_, job_);
    add_display_flags(command, options_.scene);
    command.remove_flag("--debug-view");
  }

  void add_trace() {
    Command command = add_command("trace", "Print one pixel's paths, bounce by bounce",
                                  [this] { return trace_command(options_, trace_); });
    constexpr auto parse_sample = [](std::string_view text) {
      return parse_whole_number(text, Range{0, limits::samples_per_pixel - 1});
    };
    add_value_flag(command, "--pixel", "X,Y", trace_.pixel, parse_pixel, "Counted from 0,0 at the top left").required();
    add_value_flag(command, "--sample", "N", trace_.sample, parse_sample, "This one alone, counted from 0");
    command.add_switch("--json", trace_.as_json, "Answer in JSON");
    add_quiet_flag(command, options_);
    add_loading_flags(command, options_);
    add_device_flags(command, options_);
    add_settings_flags(command, options_.scene);
  }

  void add_selftest() {
    Command command =
        add_command("selftest", "Prove this machine's devices right", [this] { return selftest_command(options_); });
    add_device_flags(command, options_, "Device (by default all that there are)");
  }

  ArgumentParser parser_{"render", "Twinray: a path tracer whose CPU and GPU give the same bits."};
  Command render_ = parser_.command();
  std::map<std::string, std::function<ExitStatus()>> actions_;  ///< What each subcommand runs, by its name.

  RenderOptions options_;
  JobOptions job_;
  BatchOptions batch_;
  std::vector<std::filesystem::path> parts_;
  DiffOptions diff_;
  TraceOptions trace_;
  std::array<std::filesystem::path, 2> paths_;
  Assets assets_ = Assets::packed;
  bool compares_ = false;
  bool as_json_ = false;
};

}  // namespace
}  // namespace twinray::cli

int main(int argc, char** argv) {
  return twinray::run_program([&] {
    twinray::stop_signals::install();
    // CUDA starts sooner with one hardware queue than with eight, by 0.17 s on an H200.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);  // NOLINT(concurrency-mt-unsafe): no thread has started.
    return twinray::cli::CommandLine().run(argc, argv);
  });
}
