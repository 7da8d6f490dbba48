#include "app/session/job/fingerprint.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/session/setup/playback.h"
#include "app/session/setup/values.h"
#include "base/hasher.h"
#include "base/in_quotes.h"
#include "scene/io/formats/json/field_text.h"

namespace twinray {
namespace {

/// Of the scene's files as they were loaded, whatever their order.
std::string hash_of_contents(const OpenedScene& opened, const SceneOptions& options) {
  std::vector<std::string> hashes = opened.digests;
  if (!options.path) hashes.push_back(Hasher().add(built_in_scene()).text());
  std::ranges::sort(hashes);
  return Hasher().add(fmt::to_string(fmt::join(hashes, ""))).text();
}

std::string names_of_corrections(const Corrections& corrections) {
  std::vector<std::string_view> names(corrections.size());
  std::ranges::transform(corrections, names.begin(), &Correction::name);
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

Fingerprint fingerprint_of(const OpenedScene& opened, const SceneOptions& options, const RenderRegion& region) {
  const RenderSettings& settings = opened.scene.settings;
  const Selection selection = loading_for_playback(options).selection;
  const auto number = [](const auto& value) { return value ? fmt::to_string(*value) : "none"; };
  const auto quoted = [](const std::optional<std::string>& name) { return name ? in_quotes(*name) : "the default"; };
  const auto& environment = options.loading.environment;
  const bool is_file = environment && *environment != "studio" && *environment != "none";
  const Crop crop = region.crop.value_or(Crop{0, 0, settings.width, settings.height});
  Fingerprint fingerprint{{"scene_hash", hash_of_contents(opened, options)},
                          {"corrections", names_of_corrections(opened.corrections)},
                          {"up", std::string(names_of(UpAxis{})[static_cast<size_t>(selection.up)])},
                          {"camera", quoted(options.camera)},
                          {"scene", quoted(selection.choices.scene)},
                          {"variant", quoted(selection.choices.variant)},
                          {"animation", quoted(selection.choices.animation)},
                          {"time", number(selection.time)},
                          {"frame", number(options.frame)},
                          {"turntable", number(options.turntable)},
                          {"playback", selection.playback == Playback::always ? "on" : "as the scene has it"},
                          {"defines", fmt::to_string(selection.defines)},
                          {"env", is_file ? "a file" : environment.value_or("the scene's").string()},
                          {"crop", fmt::format("{}x{}+{}+{}", crop.width, crop.height, crop.x, crop.y)},
                          {"noise_threshold", fmt::to_string(region.noise_threshold)}};
  for_each_field(settings, [&](const auto& field, const auto& value) {
    if (field.name != "spp") fingerprint[std::string(field.name)] = io::json::value_text(value);
  });
  return fingerprint;
}

std::string hash_of_render(const Fingerprint& fingerprint, const OutputSettings& finish) {
  const Interval samples = finish.samples.value_or(Interval{0, finish.spp});
  std::set<std::string_view> aovs;
  for (const Aov aov : finish.aovs) aovs.insert(names_of(aov)[static_cast<size_t>(aov)]);
  const std::string_view denoiser = finish.denoiser ? names_of(Denoiser{})[static_cast<size_t>(*finish.denoiser)] : "";
  return Hasher()
      .add(fmt::format("{} {} {}:{} {} {} {}", fingerprint, finish.spp, samples.begin, samples.end,
                       describe_display(finish.display), aovs, denoiser))
      .text();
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

}  // namespace twinray
