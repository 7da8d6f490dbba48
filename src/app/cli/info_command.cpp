#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/session/output/json_writer.h"
#include "app/session/setup/console.h"
#include "app/session/setup/open_scene.h"
#include "app/session/setup/playback.h"
#include "base/in_quotes.h"
#include "base/printable.h"
#include "scene/query/motion_keys.h"

namespace twinray::cli {
namespace {

std::vector<std::string> camera_names(const Scene& scene) {
  std::vector<std::string> names;
  names.reserve(scene.cameras.size());
  for (const NamedCamera& view : scene.cameras) names.push_back(view.name);
  return names;
}

std::string to_json(const OpenedScene& opened, double frames) {
  const SceneSummary& summary = opened.summary;
  const RenderSettings& settings = opened.scene.settings;
  const Bounds bounds = summary.bounds.is_empty() ? Bounds{Vec3(0), Vec3(0)} : summary.bounds;

  JsonWriter json;
  json.member("triangles", summary.triangles);
  json.member("zero_area_triangles", summary.empty_triangles);
  json.member("strands", summary.strands);
  json.member("shapes", summary.shapes);
  json.member("materials", summary.materials);
  json.member("lights", summary.lights);
  json.member("cameras", camera_names(opened.scene));
  json.object("bounds", [&] {
    json.member("min", bounds.lower);
    json.member("max", bounds.upper);
  });
  json.member("width", settings.width);
  json.member("height", settings.height);
  json.member("spp", settings.spp);
  json.member("max_bounces", settings.max_bounces);
  json.member("frames", static_cast<uint64_t>(min(frames, 0x1p53)));
  json.member("files", std::vector<std::string>(opened.read_files.begin(), opened.read_files.end()));
  json.member("warnings", opened.warnings);
  json.member("notes", opened.notes);
  return json.finish();
}

std::string describe(const Bounds& bounds) {
  if (bounds.is_empty()) return "empty";
  const auto point = [](Vec3 corner) { return fmt::format("({:g}, {:g}, {:g})", corner.x, corner.y, corner.z); };
  return fmt::format("{} to {}", point(bounds.lower), point(bounds.upper));
}

std::string to_table(const OpenedScene& opened, double frames) {
  const SceneSummary& summary = opened.summary;
  const RenderSettings& settings = opened.scene.settings;

  std::string table;
  const auto row = [&](std::string_view label, const auto& value) { table += fmt::format("{:<11}{}\n", label, value); };
  row("triangles", summary.triangles);
  if (summary.empty_triangles > 0) row("zero area", fmt::format("{} of them, dropped", summary.empty_triangles));
  if (summary.strands > 0) row("strands", summary.strands);
  row("shapes", summary.shapes);
  row("materials", summary.materials);
  row("lights", summary.lights);
  std::vector<std::string> cameras = camera_names(opened.scene);
  std::ranges::transform(cameras, cameras.begin(), in_quotes);
  if (!cameras.empty()) row("cameras", fmt::to_string(fmt::join(cameras, ", ")));
  row("bounds", describe(summary.bounds));
  row("settings", fmt::format("{}x{}, {} spp, at most {}", settings.width, settings.height, settings.spp,
                              format_count(settings.max_bounces, "bounce")));
  if (opened.is_animated) row("frames", fmt::format("{:g}, at {:g} a second", frames, settings.fps));
  for (const std::string& note : opened.notes) row("note", printable(note));
  row("warnings", opened.warnings.size());
  for (const std::string& warning : opened.warnings) row("", printable(warning));
  return table;
}

/// Counts the scene's frames. A file that was loaded in its rest pose is loaded again, to read its animations.
double frames_of(const OpenedScene& opened, SceneOptions options) {
  if (!opened.is_animated || opened.scene.animation_end()) return count_frames(opened.scene);
  options.loading.selection.playback = Playback::always;
  options.hides_warnings = true;
  return count_frames(inspect_scene(options).scene);
}

}  // namespace

ExitStatus info_command(const SceneOptions& options, bool as_json) {
  const OpenedScene opened = inspect_scene(options);
  if (opened.scene.shutter().blurs())  // Loading only estimates the number of motion keys, so check it here.
    with_error_context(scene_name(options), [&] { find_motion_keys(place(opened.scene), opened.scene.shutter()); });
  const double frames = frames_of(opened, options);
  print_result(as_json ? to_json(opened, frames) : to_table(opened, frames));
  return ExitStatus::done;
}

}  // namespace twinray::cli
