#include "app/session/setup/open_scene.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/session/renderer/exposure.h"
#include "app/session/setup/playback.h"
#include "base/error.h"
#include "base/hasher.h"
#include "base/stopwatch.h"
#include "embedded/default_scene.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parse_number.h"

namespace twinray {
namespace {

void apply(const SceneOptions& options, RenderSettings& settings) {
  if (options.size) {
    settings.width = options.size->width;
    settings.height = options.size->height;
  }
  settings.spp = options.spp.value_or(settings.spp);
  settings.max_bounces = options.max_bounces.value_or(settings.max_bounces);
  settings.filter = options.filter.value_or(settings.filter);
  settings.guiding = options.guiding.value_or(settings.guiding);
  settings.firefly_clamp = options.firefly_clamp.value_or(settings.firefly_clamp);
  settings.debug_view = options.debug_view.value_or(settings.debug_view);
  settings.fps = options.fps.value_or(settings.fps);
  settings.shutter = options.shutter.value_or(settings.shutter);
  settings.transparent = settings.transparent || options.transparent;
}

Camera camera_named(std::string_view name, const Scene& scene) {
  std::vector<std::string_view> names;
  for (const NamedCamera& view : scene.cameras) {
    if (view.name == name) return view.camera;
    names.emplace_back(view.name);
  }
  if (name == "auto") return {};
  if (const auto index = io::parse_number<size_t>(name); index && *index < names.size())
    return scene.cameras[*index].camera;
  throw InputError(io::unknown_name("camera", name, names));
}

/// Loads the built-in scene. Its file has the settings of a final image; unless a size is asked for, it gets those of a
/// preview, which two cores render in about 20 s.
LoadedScene load_built_in(const SceneOptions& options, const LoadOptions& loading) {
  LoadedScene loaded = load_scene_json(embedded::default_scene, scene_name(options), loading);
  if (options.size) return loaded;
  loaded.scene.settings.width = 640;
  loaded.scene.settings.height = 360;
  loaded.scene.settings.spp = 64;
  loaded.scene.settings.firefly_clamp = 2;  // Its caustics take thousands of samples.
  return loaded;
}

std::string hash_of_contents(const LoadedScene& loaded, const SceneOptions& options) {
  std::vector<std::string> hashes = loaded.digests;
  if (!options.path) hashes.push_back(Hasher().add(std::string_view(embedded::default_scene)).text());
  std::ranges::sort(hashes);
  return Hasher().add(fmt::to_string(fmt::join(hashes, ""))).text();
}

void choose_exposure(OpenedScene& opened) {
  opened.scene.display.exposure = meter_exposure(opened.scene);
  opened.notes.push_back(
      fmt::format("chose an exposure of {:+.1f} stops for the file's lights; --exposure sets another",
                  opened.scene.display.exposure));
}

void check_display(const SceneOptions& options) {
  if (options.gamma && options.tone_curve.value_or(ToneCurve::gamma) != ToneCurve::gamma)
    throw InputError("--gamma has no meaning for any --tone-curve but gamma");
}

OpenedScene load_with(const SceneOptions& options, bool meters_exposure) {
  check_display(options);  // Before the wait for a large scene.
  const Stopwatch stopwatch;
  const std::string name = scene_name(options);
  const LoadOptions loading = loading_for_playback(options);
  OpenedScene opened{options.path ? load_scene(*options.path, loading) : load_built_in(options, loading)};
  opened.contents_hash = hash_of_contents(opened, options);
  opened.own_camera = opened.scene.camera;
  opened.own_settings = opened.scene.settings;
  const bool shows_light = options.debug_view.value_or(DebugView::off) == DebugView::off;
  with_error_context(name, [&] {
    // The studio and the exposure are chosen before the options apply, so that all commands agree on them.
    add_studio_if_dark(opened);
    if (opened.needs_exposure && meters_exposure && !options.exposure && shows_light) choose_exposure(opened);

    if (options.camera) {
      choose_camera(opened, {*options.camera, camera_named(*options.camera, opened.scene)}, options);
      opened.scene.camera_name = options.camera;
    }
    apply(options, opened.scene.settings);
    choose_seed(opened, options);
    if (!shows_light) opened.scene.display = {};
    apply_display(options, opened.scene.display);
    apply_encoding(options, opened.scene.output);
    opened.corrections.merge(corrections_in(opened.scene));
    if (framing_ignores_strays(options, opened.scene)) {
      opened.corrections.insert(correction::stray_fragments);
      opened.notes.emplace_back("automatic framing leaves out small fragments that lie far from the rest");
    }
    prepare_playback(options, opened.scene);
    opened.clipping_cameras = cameras_that_ever_clip(options, opened.scene);
    if (opened.clipping_cameras.contains("")) opened.corrections.insert(correction::far_plane);
    opened.summary = summarize(opened.scene);
  });
  opened.warnings.insert(opened.warnings.end(), opened.summary.warnings.begin(), opened.summary.warnings.end());
  if ((options.plays || options.frame) && !opened.scene.animation_end())
    opened.warnings.emplace_back("nothing is animated, so every frame is the same");
  opened.seconds = stopwatch.seconds();

  if (!options.hides_warnings) std::ranges::for_each(opened.warnings, print_warning);
  if (options.strict && !opened.warnings.empty()) {
    throw InputError(
        fmt::format("{}: {}, and --strict allows none", name, format_count(opened.warnings.size(), "warning")));
  }
  return opened;
}

}  // namespace

void choose_camera(OpenedScene& opened, const NamedCamera& view, const SceneOptions& options) {
  const auto note = [&](const Correction& correction, bool applies) {
    opened.corrections.erase(correction);
    if (applies) opened.corrections.insert(correction);
  };
  note(correction::far_plane, opened.clipping_cameras.contains(view.name));
  opened.scene.camera = view.camera;
  if (options.size) return;

  RenderSettings resized = opened.own_settings;
  follow_image_size(opened.own_camera, view.camera, resized);
  opened.scene.settings.width = resized.width;
  opened.scene.settings.height = resized.height;
  note(correction::camera_size, resized != opened.own_settings);
}

uint32_t seed_of_image(uint32_t seed, std::string_view label, uint32_t frame) {
  return static_cast<uint32_t>(Hasher().add(std::array{seed, frame}).add(label).number());
}

void choose_seed(OpenedScene& opened, const SceneOptions& options) {
  const uint32_t seed = options.seed.value_or(opened.own_settings.seed);
  opened.scene.settings.seed =
      options.has_seed_per_image ? seed_of_image(seed, options.camera.value_or(""), options.frame.value_or(0)) : seed;
}

void apply_display(const SceneOptions& options, Display& display) {
  check_display(options);
  display.exposure = options.exposure.value_or(display.exposure);
  display.tone_curve = options.tone_curve.value_or(options.gamma ? ToneCurve::gamma : display.tone_curve);
  display.gamma = options.gamma.value_or(display.gamma);
  if (options.white_balance) display.white_balance = options.white_balance;
  display.tint = options.tint.value_or(display.tint);
  if (options.tone_curve || options.gamma) display.ocio_display = display.ocio_view = display.ocio_look = "";
  display.ocio_config = options.ocio_config.value_or(display.ocio_config);
  display.ocio_display = options.ocio_display.value_or(display.ocio_display);
  display.ocio_view = options.ocio_view.value_or(display.ocio_view);
  display.ocio_look = options.ocio_look.value_or(display.ocio_look);
}

void apply_encoding(const SceneOptions& options, ImageEncoding& encoding) {
  encoding.color_space = options.color_space.value_or(encoding.color_space);
  encoding.half = encoding.half || options.half;
  encoding.compression = options.compression.value_or(encoding.compression);
  encoding.bit_depth = options.bit_depth.value_or(encoding.bit_depth);
}

OpenedScene inspect_scene(const SceneOptions& options) { return load_with(options, false); }

OpenedScene open_scene(const SceneOptions& options, const Reporter& reporter) {
  OpenedScene opened = load_with(options, true);
  for (const std::string& note : opened.notes) reporter.say("note: " + note);
  return opened;
}

std::string scene_name(const SceneOptions& options) {
  return options.path ? options.path->string() : "the built-in scene";
}

}  // namespace twinray
