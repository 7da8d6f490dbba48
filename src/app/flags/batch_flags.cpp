#include "app/flags/batch_flags.h"

#include <algorithm>

#include "app/flags/job_flags.h"
#include "app/flags/render_flags.h"
#include "app/flags/value_flags.h"

namespace twinray {
namespace {

auto range_parser(Range allowed) {
  return [allowed](std::string_view text) {
    const std::vector ends = split(text, ':');
    if (text.empty() || ends.size() > 2) throw InputError("must be a number, or a range such as 10:30");
    const ValueRange range{parse_real_number(ends.front(), allowed), parse_real_number(ends.back(), allowed)};
    if (range.low > range.high) throw InputError("must have its lower end first");
    return range;
  };
}

template <typename Choice>
Choice parse_choice(std::string_view text) {
  return static_cast<Choice>(parse_name(text, names_of(Choice{})));
}

template <typename Choice>
std::set<Choice> parse_choices(std::string_view text) {
  std::set<Choice> choices;
  if (text.empty()) return choices;
  for (const std::string_view name : split(text, ',')) choices.insert(parse_choice<Choice>(name));
  return choices;
}

Distortion parse_distortion(std::string_view text) {
  const std::vector numbers = split(text, ',');
  Distortion distortion{};
  if (text.empty() || numbers.size() > distortion.size())
    throw InputError("must be up to five numbers: k1,k2,p1,p2,k3");
  std::ranges::transform(numbers, distortion.begin(),
                         [](std::string_view number) { return parse_real_number(number, {-1e6, 1e6}); });
  return distortion;
}

Shard parse_shard(std::string_view text) try {
  const std::vector parts = split(text, '/');
  const uint32_t count = parse_whole_number(parts.size() == 2 ? parts[1] : "", {1, UINT32_MAX});
  return {parse_whole_number(parts[0], {0, count - 1.0}), count};
} catch (const InputError&) {
  throw InputError("must be I/N, with I from 0 to N-1");
}

void add_model_flags(Command& command, BatchOptions& options) {
  command.set_group("Models (by default fitted to a length of 1, two-sided, and without their own lights)");
  command.add_switch("--no-fit", options.keeps_size, "Leave each where it is, at its own size").excludes("--fit");
  command.add_switch("--lights", options.keeps_lights, "Keep their own lights").excludes("--no-lights");
  command.add_switch("--one-sided", options.keeps_culling, "Hide the backs of the faces that their files cull")
      .excludes("--two-sided");
}

void add_view_flags(Command& command, BatchOptions& options) {
  command.set_group("Views (a range A:B gives each view a value of its own)");
  ViewOptions& views = options.views;
  const size_t first = command.flags().size();
  add_value_flag(
      command, "--views", "N", views.count,
      [](std::string_view text) { return parse_whole_number(text, {1, most_frames}); },
      "For each model; by default 24");
  add_value_flag(command, "--layout", "NAME", views.layout, parse_choice<ViewLayout>,
                 "Spread them over a sphere, or round a ring");
  add_value_flag(command, "--elevation", "A:B", views.elevation, range_parser({-90, 90}),
                 "In degrees; by default -90:90, with --studio 0:90, or 20 on a ring");
  add_value_flag(command, "--distance", "A:B", views.distance, range_parser(limits::lengths),
                 "From the centre; by default, enough to see all of the model");
  add_value_flag(command, "--fov", "A:B", views.fov, range_parser({1e-3, 360}),
                 "In degrees, across the shorter side; by default 40");
  add_value_flag(command, "--projection", "NAME", views.projection, parse_choice<Projection>,
                 fmt::format("{}", fmt::join(names_of(Projection{}), ", ")));
  add_value_flag(command, "--distortion", "LIST", views.distortion, parse_distortion,
                 "OpenCV's k1,k2,p1,p2,k3, or a fisheye's k1,k2,k3,k4");
  const std::vector<Flag> placing = command.flags(first);
  add_value_flag(command, "--views-from", "FILE", options.views_from, parse_path,
                 "Take the cameras of a transforms.json, or of a scene")
      .excludes("--camera");
  command.add_switch("--all-cameras", options.job.all_cameras, "Take each model's own cameras")
      .excludes("--camera")
      .excludes("--views-from");
  for (Flag flag : placing) flag.excludes("--views-from").excludes("--all-cameras").excludes("--camera");
  add_value_flag(command, "--frames", "A:B", options.job.frames, parse_frames,
                 "Render frames A to B-1, or all, from each view")
      .excludes("--frame")
      .excludes("--time");
  command.add_switch("--same-views", views.are_shared, "Give all models the same views and HDRI");
  command.add_switch("--same-seed", options.shares_seed, "Give all images the same noise").excludes("--seed-per-image");
}

void add_label_flags(Command& command, BatchOptions& options) {
  command.set_group("Labels");
  add_value_flag(command, "--cameras", "LIST", options.cameras, parse_choices<CameraFormat>,
                 "Write the cameras for nerf, colmap or both");
  add_value_flag(command, "--annotations", "LIST", options.annotations, parse_choices<AnnotationFormat>,
                 "Write masks and boxes for coco, or poses and masks for bop");
  add_value_flag(command, "--classes", "FILE", options.classes, parse_path,
                 "A name on each line, from class 1 on; a model's folder gives its class");
  command.add_switch("--mesh", options.writes_mesh, "Write each fitted model as mesh.ply");
}

constexpr const char* running_group = "Running";

void add_running_flags(Command& command, BatchOptions& options) {
  command.set_group(running_group);
  add_value_flag(command, "--devices", "LIST", options.job.devices, parse_devices,
                 "Share the models among cpu, gpu0, gpu1..., gpus or all")
      .excludes("--cpu")
      .excludes("--gpu");
  add_value_flag(command, "--shard", "I/N", options.shard, parse_shard,
                 "Render every N-th model, from number I on, counted from 0");
  add_value_flag(command, "--log", "FILE", options.log, parse_path,
                 "Add a line of JSON for each model to this .jsonl file");
  add_value_flag(command, "--timeout", "TIME", options.timeout, parse_seconds,
                 "Give up on a model that makes no progress for this long; by default 5m");
  command.add_switch("--overwrite", options.overwrites, "Render finished models again");
  command.add_switch("--fail-fast", options.stops_at_failure, "Stop at the first model that fails");
  command.set_group("");  // --help leaves out a flag that has no group.
  add_value_flag(command, "--worker", "DEVICE", options.worker_device, std::identity(), "");
}

}  // namespace

void add_batch_flags(Command& command, BatchOptions& options) {
  const std::string group = command.group();
  add_render_flags(command, options.render);
  for (const char* name : {"SCENE", "--stats", "--turn", "--turntable"}) command.remove_flag(name);
  const auto store_inputs = [&](const std::vector<std::string>& paths) {
    options.inputs.assign(paths.begin(), paths.end());
  };
  command.add_positional_list("INPUT", store_inputs, "A model or scene, a folder of models, or a .txt list").required();
  command.flag("--output").set_help("The images; by default out/{scene}/{frame}.png. May be repeated");
  command.flag("--env").set_help(
      "An image to light the models with, a folder of them to choose from, none, or by default studio");
  command.flag("--root").set_help("Let models read the files in this folder; by default, their input's");
  command.flag("--size").set_help("Width and height in pixels; by default 512x512");
  add_result_flags(command, options.render, options.job);
  add_noise_threshold_flag(command, options.job);
  add_model_flags(command, options);
  add_view_flags(command, options);
  add_label_flags(command, options);
  add_running_flags(command, options);
  command.set_group(group);
}

void note_batch_arguments(const Command& command, std::span<const char* const> arguments, BatchOptions& options) {
  options.arguments.assign(arguments.begin(), arguments.end());
  // The studio's floor keeps the light from what is under it.
  ViewOptions& views = options.views;
  if (options.render.scene.loading.is_in_studio && !views.elevation && views.layout != ViewLayout::ring)
    views.elevation = {0, 90};
  constexpr std::array indifferent{"INPUT",        "--output", "--quiet", "--threads",    "--gpu",    "--cpu",
                                   "--gpu-memory", "--check",  "--env",   "--views-from", "--classes"};
  for (const Flag flag : command.flags()) {
    for (std::string& argument : flag.given_arguments()) {
      const std::string name = argument.substr(0, argument.find('='));
      if (flag.group() != running_group && !flag.group().empty() && std::ranges::count(indifferent, name) == 0)
        options.deciding_flags.push_back(std::move(argument));
    }
  }
}

}  // namespace twinray
