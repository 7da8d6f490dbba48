#include "app/cli/job/description.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/cli/common/playback.h"
#include "app/cli/common/values.h"
#include "base/hasher.h"
#include "base/read_file.h"
#include "scene/io/json/field_text.h"

namespace twinray::cli {
namespace {

/// What tells one of a scene's files from the others, wherever the scene lies. Those on the command line need nothing.
std::string role_of(const std::filesystem::path& file, const SceneOptions& options) {
  if (file == options.path || file == options.loading.environment) return "";
  const std::filesystem::path within =
      file.lexically_normal().lexically_relative(options.path.value_or("").lexically_normal().parent_path());
  return within.empty() || *within.begin() == ".." ? file.filename() : within;
}

}  // namespace

std::string hash_of_contents(const OpenedScene& opened, const SceneOptions& options) {
  std::vector<std::string> hashes;
  if (!options.path) hashes.push_back(Hasher().add(built_in_scene()).text());
  for (const std::filesystem::path& file : opened.files)
    hashes.push_back(Hasher().add(role_of(file, options)).add(exists(file) ? read_file(file) : "").text());
  std::ranges::sort(hashes);
  return Hasher().add(fmt::to_string(fmt::join(hashes, ""))).text();
}

Fingerprint fingerprint_of(const std::string& hash_of_contents, const RenderSettings& settings,
                           const SceneOptions& options, const Scope& scope) {
  const Selection selection = loading_for_playback(options).selection;
  const auto number = [](const auto& value) { return value ? fmt::to_string(*value) : "none"; };
  const auto quoted = [](const std::optional<std::string>& name) {
    return name ? fmt::format("{:?}", *name) : "the default";
  };
  const auto& environment = options.loading.environment;
  const bool is_file = environment && *environment != "studio" && *environment != "none";
  const Crop crop = scope.crop.value_or(Crop{0, 0, settings.width, settings.height});
  Fingerprint fingerprint{{"scene_hash", hash_of_contents},
                          {"camera", quoted(options.camera)},
                          {"scene", quoted(selection.scene)},
                          {"variant", quoted(selection.variant)},
                          {"animation", quoted(selection.animation)},
                          {"time", number(selection.time)},
                          {"frame", number(options.frame)},
                          {"turntable", number(options.turntable)},
                          {"playback", selection.playback == Playback::always ? "on" : "as the scene has it"},
                          {"defines", fmt::to_string(selection.defines)},
                          {"env", is_file ? "a file" : environment.value_or("the scene's").string()},
                          {"crop", fmt::format("{}x{}+{}+{}", crop.width, crop.height, crop.x, crop.y)},
                          {"noise_threshold", fmt::to_string(scope.noise_threshold)}};
  for_each_field(settings, [&](const auto& field, const auto& value) {
    if (field.name != "spp") fingerprint[std::string(field.name)] = io::json::value_text(value);
  });
  return fingerprint;
}

ImageMetadata describe_display(const Display& display) {
  return {{"twinray:display.exposure", fmt::to_string(display.exposure)},
          {"twinray:display.tone_curve", std::string(names_of(ToneCurve{})[static_cast<size_t>(display.tone_curve)])},
          {"twinray:display.gamma", fmt::to_string(display.gamma)}};
}

Display display_from(const ImageMetadata& metadata) {
  Display display;
  for_each_field(display, [&](const auto& field, auto& value) {
    const auto text = metadata.find(fmt::format("twinray:display.{}", field.name));
    if (text != metadata.end()) value = parse_field(text->second, field.member);
  });
  return display;
}

void note_release_of(const Checkpoint& checkpoint, const std::filesystem::path& path) {
  const auto software = checkpoint.metadata.find("software");
  if (software != checkpoint.metadata.end() && software->second == "Twinray " TWINRAY_VERSION) return;
  print_warning(fmt::format("{} is from another release, so the bits may differ from those of an unbroken render",
                            path.string()));
}

}  // namespace twinray::cli
