#include "app/session/job/fingerprint.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/session/output/metadata.h"
#include "app/session/setup/playback.h"
#include "base/hasher.h"
#include "base/in_quotes.h"
#include "scene/io/formats/json/field_text.h"
#include "scene/query/corrections.h"

namespace twinray {
namespace {

/// Hashes the numbers among a value's fields. Images and grids are skipped, since the flattened arrays hold them.
template <typename Value>
void hash_fields(Hasher& hasher, const Value& value) {
  if constexpr (is_optional<Value>) {
    hash_fields(hasher, value.has_value());
    if (value) hash_fields(hasher, *value);
  } else if constexpr (HasFields<Value>) {
    for_each_field(value, [&](const auto& /*field*/, const auto& member) { hash_fields(hasher, member); });
  } else if constexpr (std::is_same_v<Value, std::string>) {
    hasher.add(std::string_view(value));
  } else if constexpr (!std::is_same_v<Value, SharedImage> && !std::is_same_v<Value, Grid>) {
    static_assert(std::is_trivially_copyable_v<Value>);
    hasher.add(std::span(&value, 1));
  }
}

std::string names_of_corrections(const Corrections& corrections) {
  std::vector<std::string_view> names(corrections.size());
  std::ranges::transform(corrections, names.begin(), &Correction::name);
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "));
}

/// Describes how the file was turned and normalised. These are one entry because an entry that a stored checkpoint
/// lacks is not compared.
std::string describe_up(const Selection& selection) {
  const Normalization& normalization = selection.normalization;
  return fmt::format("{}{}{}{}", names_of(UpAxis{})[static_cast<size_t>(selection.up)],
                     normalization.fit ? fmt::format(" with --fit {}", *normalization.fit) : "",
                     normalization.has_lights ? "" : " with --no-lights",
                     normalization.is_two_sided ? " with --two-sided" : "");
}

/// Describes the surroundings that flags have chosen. These are one entry for the same reason.
std::string describe_environment(const LoadOptions& loading) {
  const auto& environment = loading.environment;
  const bool is_file = environment && *environment != "studio" && *environment != "none";
  std::string text = is_file ? "a file" : environment.value_or("the scene's").string();
  if (loading.is_in_studio) text += " with --studio";
  if (!loading.background) return text;
  const Rgb* const color = std::get_if<Rgb>(&*loading.background);
  return text + " with --background " +
         (color != nullptr ? fmt::format("{},{},{}", color->x, color->y, color->z) : "FILE");
}

}  // namespace

SceneIdentity identify_by_contents(const Scene& scene, const Renderer& renderer) {
  // The kernels see the arrays and some constants, which follow from the camera, the environment and the settings.
  Hasher hasher;
  hasher.add(std::string_view(TWINRAY_VERSION)).add(renderer.canonical_scene_hash(scene));
  hash_fields(hasher, renderer.setup().camera);
  hash_fields(hasher, scene.environment);
  hash_fields(hasher, scene.background);
  return {hasher.text(), corrections_in(scene)};
}

Fingerprint fingerprint_of(const OpenedScene& opened, const SceneOptions& options, const RenderRegion& region) {
  return fingerprint_of({opened.contents_hash, opened.corrections, options, opened.is_animated}, opened.scene.settings,
                        region);
}

Fingerprint fingerprint_of(const SceneIdentity& scene, const RenderSettings& settings, const RenderRegion& region) {
  const SceneOptions& options = scene.options;
  const Selection selection = loading_for_playback(options).selection;
  const auto number = [](const auto& value) { return value ? fmt::to_string(*value) : "none"; };
  const auto quoted = [](const std::optional<std::string>& name) { return name ? in_quotes(*name) : "the default"; };
  const Crop crop = region.crop.value_or(Crop{0, 0, settings.width, settings.height});
  Fingerprint fingerprint{{"scene_hash", scene.hash},
                          {"corrections", names_of_corrections(scene.corrections)},
                          {"up", describe_up(selection)},
                          {"camera", quoted(options.camera)},
                          {"scene", quoted(selection.choices.scene)},
                          {"variant", quoted(selection.choices.variant)},
                          {"animation", quoted(selection.choices.animation)},
                          {"time", number(selection.time)},
                          {"frame", number(options.frame)},
                          {"turntable", number(options.turntable) +
                                            (turning_node(options) ? " of " + in_quotes(*turning_node(options)) : "")},
                          {"defines", fmt::to_string(selection.defines)},
                          {"env", describe_environment(options.loading)},
                          {"crop", fmt::format("{}x{}+{}+{}", crop.width, crop.height, crop.x, crop.y)},
                          {"noise_threshold", fmt::to_string(region.noise_threshold)}};
  // Playback says whether a model is posed at time 0 or at rest. It is left out where it cannot matter, and so never
  // mismatches there.
  if (scene.is_animated && !selection.time)
    fingerprint["playback"] = selection.playback == Playback::always ? "on" : "as the scene has it";
  for_each_field(settings, [&](const auto& field, const auto& value) {
    if (field.name != "spp") fingerprint[std::string(field.name)] = io::json::value_text(value);
  });
  return fingerprint;
}

std::string hash_of_render(const Fingerprint& fingerprint, const OutputSettings& output) {
  const Interval samples = output.samples.value_or(Interval{0, output.spp});
  std::set<std::string_view> aovs;
  for (const Aov aov : output.aovs) aovs.insert(names_of(aov)[static_cast<size_t>(aov)]);
  const std::string_view denoiser = output.denoiser ? names_of(Denoiser{})[static_cast<size_t>(*output.denoiser)] : "";
  return Hasher()
      .add(fmt::format("{} {} {}:{} {} {} {}", fingerprint, output.spp, samples.begin, samples.end,
                       metadata_of_output_settings(output.display, Output{output.encoding}), aovs, denoiser))
      .add((output.depth_scale ? fmt::to_string(*output.depth_scale) : "") + output.display.ocio_config)
      .text();
}

}  // namespace twinray
