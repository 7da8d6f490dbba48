#include "app/viewer/workspace/render_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <regex>

#include "app/session/job/video.h"
#include "app/session/output/outputs.h"
#include "app/session/setup/playback.h"
#include "app/session/setup/replay.h"
#include "app/viewer/edit/file_choices.h"

namespace twinray::viewer {
namespace {

namespace fs = std::filesystem;

/// Keeps a file's name from being taken for a flag.
std::string as_argument(const fs::path& path) { return path.native().starts_with('-') ? "." / path : path; }

void add_frame_flags(const RenderPlan& plan, const Scene& scene, std::vector<std::string>& words) {
  // `render` too leaves a model in its rest pose, unless a flag names a time.
  if (plan.frames == RenderPlan::Frames::current ? !scene.animation_end() : !has_animation(scene)) return;
  const double frame = std::round(double{scene.time()} * scene.settings.fps);
  if (plan.frames == RenderPlan::Frames::all) {
    words.insert(words.end(), {"--frames", "all"});
  } else if (plan.frames == RenderPlan::Frames::range) {
    words.insert(words.end(), {"--frames", fmt::format("{}:{}", plan.first_frame, plan.last_frame + 1)});
  } else if (frame >= 0 && frame < most_frames &&
             time_of(static_cast<uint32_t>(frame), scene.settings) == scene.time()) {
    words.insert(words.end(), {"--frame", fmt::format("{:.0f}", frame)});
  } else {
    words.push_back(fmt::format("--time={}", scene.time()));
  }
}

/// Finds a path that exists and matches the parts of a pattern from `part` on. A placeholder matches any text, and if
/// `is_numbered`, so does a place before the extension.
std::optional<fs::path> find_match(const fs::path& folder, fs::path::iterator part, fs::path::iterator end,
                                   bool is_numbered) {
  static const std::regex placeholder(R"(\{[a-z]+\}|%[0-9]*d|#+)");
  std::error_code ignored;
  if (part == end) return exists(folder, ignored) ? std::optional(folder) : std::nullopt;
  const fs::path name = *part;
  const bool is_last = ++part == end;
  const std::string marked = is_last && is_numbered ? name.stem().string() + ".#" + name.extension().string() : "";
  if (!std::regex_search(name.native(), placeholder) && marked.empty())
    return find_match(folder / name, part, end, is_numbered);

  std::vector<std::string> globs;
  for (const std::string& each : {name.native(), marked})
    globs.push_back(
        std::regex_replace(std::regex_replace(each, std::regex(R"([\\*?\[])"), R"(\$&)"), placeholder, "*"));
  if (globs.front().find('*') == std::string::npos) globs.erase(globs.begin());
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const auto matches = [&](const std::string& glob) {
      return fnmatch(glob.c_str(), entry.path().filename().c_str(), 0) == 0;
    };
    if (std::ranges::none_of(globs, matches)) continue;
    if (auto found = find_match(entry, part, end, is_numbered)) return found;
  }
  return std::nullopt;
}

}  // namespace

RenderPlan::RenderPlan(const Scene& scene, std::string file)
    : output(std::move(file)),
      width(scene.settings.width),
      height(scene.settings.height),
      spp(scene.settings.spp),
      denoises(scene.output.denoise),
      passes(scene.output.passes.begin(), scene.output.passes.end()),
      last_frame(static_cast<uint32_t>(min<double>(count_frames(scene), most_frames)) - 1) {}

std::optional<std::string> RenderPlan::find_problem() const {
  if (!fs::path(output).has_filename()) return "The file has no name";
  if (is_video(output) && frames == Frames::current) return "A video needs an animation, and All frames or a Range";
  if (is_video(output) && has_all_cameras) return "A video shows one camera; choose one";
  if (frames == Frames::range && last_frame < first_frame) return "The last frame comes before the first";
  return std::nullopt;
}

std::vector<std::string> RenderPlan::outputs() const {
  const std::string file = fs::path(output).has_extension() ? output : output + ".png";
  if (passes.empty() || takes_aovs(file)) return {file};
  return {file, fs::path(file).replace_extension(".exr")};
}

std::vector<std::string> RenderPlan::arguments(const Scene& scene, Device device, const fs::path& folder) const {
  std::vector<std::string> words{device == Device::gpu ? "--gpu" : "--cpu", "--size",
                                 fmt::format("{}x{}", width, height), "--spp", std::to_string(spp)};
  if (denoises != scene.output.denoise) words.emplace_back(denoises ? "--denoise" : "--no-denoise");
  std::vector<std::string_view> names(passes.size());
  std::ranges::transform(passes, names.begin(), [](Aov aov) { return name_of(aov); });
  if (!passes.empty() || !scene.output.passes.empty())
    words.insert(words.end(), {"--passes", passes.empty() ? "none" : fmt::to_string(fmt::join(names, ","))});
  if (has_all_cameras) words.emplace_back("--all-cameras");
  if (camera && !has_all_cameras) words.push_back("--camera=" + *camera);
  if (has_all_variants) words.emplace_back("--all-variants");
  add_frame_flags(*this, scene, words);
  if (!scene.display.ocio_config.empty())
    words.push_back("--ocio-config=" + fs::absolute(scene.display.ocio_config).string());
  for (const std::string& file : outputs()) words.insert(words.end(), {"-o", as_argument(folder / file)});
  return words;
}

std::string RenderPlan::command(const Scene& scene, Device device, const fs::path& file) const {
  std::string line = "render " + for_shell(as_argument(file.filename()));
  for (const std::string& word : arguments(scene, device)) line.append(" ").append(for_shell(word));
  return line;
}

std::optional<fs::path> RenderPlan::find_file_in_the_way(const fs::path& folder) const {
  for (const fs::path pattern : outputs()) {
    const bool is_numbered = (has_all_cameras || has_all_variants || frames != Frames::current) && !is_video(pattern);
    if (auto found = find_match(folder, pattern.begin(), pattern.end(), is_numbered)) return found;
  }
  return std::nullopt;
}

}  // namespace twinray::viewer
