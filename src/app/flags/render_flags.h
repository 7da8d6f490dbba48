#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <functional>
#include <string>

#include "app/session/setup/options.h"
#include "app/session/setup/values.h"
#include "base/error.h"
#include "base/lowercase.h"

// The flags that the programs share. CLI11 is slow to compile, so these functions are inline and only a program's
// main.cpp includes them. The options that they fill in must outlive the parsing.

namespace twinray {

/// Adds a flag whose text `parse` turns into `target`. If the flag is repeated, the last one counts.
template <typename Target, typename Parse>
CLI::Option* add_value_flag(CLI::App& app, const std::string& name, const std::string& placeholder, Target& target,
                            Parse parse, const std::string& help) {
  const auto store = [name, &target, parse](const std::string& text) {
    try {
      target = parse(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}, not \"{}\"", name, error.what(), text));
    }
  };
  return app.add_option_function<std::string>(name, store, help)->type_name(placeholder)->take_last();
}

/// Adds a flag that stands for one field of a scene's settings, and takes the same values.
template <HasFields Owner, typename Value>
CLI::Option* add_field_flag(CLI::App& app, const std::string& name, std::optional<Value>& target, Value Owner::* member,
                            const std::string& help) {
  const auto parse = [member](std::string_view text) { return parse_field(text, member); };
  if constexpr (std::is_enum_v<Value>) {
    return add_value_flag(app, name, "NAME", target, parse,
                          fmt::format("{}: {}", help, fmt::join(names_of(Value{}), ", ")));
  } else {
    return add_value_flag(app, name, std::is_integral_v<Value> ? "N" : "X", target, parse, help);
  }
}

inline std::filesystem::path parse_path(const std::string& text) {
  if (text.empty()) throw InputError("must be the name of a file");
  return text;
}

inline constexpr const char* import_group = "Import";
inline constexpr const char* settings_group = "Settings (by default the scene's own)";

inline void add_import_flags(CLI::App& app, LoadOptions& options) {
  const std::string group = app.option_defaults()->get_group();
  app.option_defaults()->group(import_group);
  add_value_flag(app, "--env", "FILE", options.environment, parse_path,
                 "An image to light the scene with, or studio, or none");
  Selection& selection = options.selection;
  add_value_flag(
      app, "--time", "X", selection.time, [](std::string_view text) { return parse_real_number(text, Range{}); },
      "Pose the animation at this many seconds");
  add_value_flag(app, "--animation", "NAME", selection.choices.animation, std::identity(),
                 "Play this one of them alone");
  add_value_flag(app, "--scene", "NAME", selection.choices.scene, std::identity(), "One of a glTF file's scenes");
  add_value_flag(app, "--variant", "NAME", selection.choices.variant, std::identity(),
                 "One of a glTF file's material variants");
  const auto parse_up = [](std::string_view text) {
    return static_cast<UpAxis>(parse_name(lowercase(std::string(text)), names_of(UpAxis{})));
  };
  add_value_flag(app, "--up", "AXIS", selection.up, parse_up, "The axis that is up in a model: y, or z as in CAD");
  add_value_flag(app, "--root", "FOLDER", options.root, parse_path, "Let the scene read no file outside this folder");
  const auto store_defines = [&](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const size_t equals = text.find('=');
      if (equals == 0 || equals == std::string::npos)
        throw InputError(fmt::format("-D must be NAME=VALUE, not \"{}\"", text));
      selection.defines[text.substr(0, equals)] = text.substr(equals + 1);
    }
  };
  app.add_option_function<std::vector<std::string>>("-D,--define", store_defines,
                                                    "Set a Mitsuba file's $NAME; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  app.option_defaults()->group(group);
}

/// SCENE, --strict, --threads and those of import: for any command that loads a scene.
inline void add_loading_flags(CLI::App& app, RenderOptions& options) {
  constexpr auto parse_threads = [](std::string_view text) { return parse_whole_number(text, Range{1, 1024}); };
  add_value_flag(app, "SCENE", "", options.scene.path, parse_path, "The scene file; without one, the built-in scene")
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  app.add_flag("--strict", options.scene.strict, "Treat warnings about the scene as errors");
  add_value_flag(app, "--threads", "N", options.resources.threads, parse_threads,
                 "CPU threads; by default, one for each core");
  add_import_flags(app, options.scene.loading);
}

inline void add_device_flags(CLI::App& app, RenderOptions& options,
                             const std::string& group = "Device (by default the GPU if it is usable, else the CPU)") {
  app.option_defaults()->group(group);
  auto* gpu = app.add_flag_callback("--gpu", [&] { options.device = Device::gpu; }, "Render on the GPU, or fail");
  app.add_flag_callback("--cpu", [&] { options.device = Device::cpu; }, "Render on the CPU")->excludes(gpu);
  add_value_flag(app, "--gpu-memory", "SIZE", options.resources.gpu_memory, parse_byte_count,
                 "The most to allocate on the GPU, such as 512M");
  app.add_flag("--check", options.resources.checks_indices, "Run slow kernels that check every index");
}

inline void add_settings_flags(CLI::App& app, SceneOptions& scene) {
  app.option_defaults()->group(settings_group);
  add_value_flag(app, "--camera", "NAME", scene.camera, std::identity(),
                 "One of the cameras that render info lists, or auto to frame everything");
  add_value_flag(app, "--size", "WxH", scene.size, parse_image_size, "Width and height in pixels");
  add_field_flag(app, "--spp", scene.spp, &RenderSettings::spp, "Samples per pixel");
  add_field_flag(app, "--max-bounces", scene.max_bounces, &RenderSettings::max_bounces,
                 "0 shows emitters only, 1 is direct light");
  add_field_flag(app, "--seed", scene.seed, &RenderSettings::seed, "Another seed gives other noise");
  add_field_flag(app, "--filter", scene.filter, &RenderSettings::filter, "The pixel filter");
  add_field_flag(app, "--firefly-clamp", scene.firefly_clamp, &RenderSettings::firefly_clamp,
                 "The most that indirect light may add at one bounce; 0 is no limit. It darkens the image");
  app.add_flag("--transparent", scene.transparent, "Leave the background out, and give .png and .exr files alpha");

  const auto parse_frame = [](std::string_view text) { return parse_whole_number(text, {0, most_frames - 1}); };
  const auto parse_turn = [](std::string_view text) { return parse_whole_number(text, {1, most_frames}); };
  add_value_flag(app, "--frame", "N", scene.frame, parse_frame, "One frame of the animation, counted from 0");
  add_field_flag(app, "--fps", scene.fps, &RenderSettings::fps, "Frames per second");
  add_field_flag(app, "--shutter", scene.shutter, &RenderSettings::shutter,
                 "Blur the motion of this much of a frame, such as 0.5");
  add_value_flag(app, "--turntable", "N", scene.turntable, parse_turn, "Circle the scene with the camera in N frames");
}

inline void add_display_flags(CLI::App& app, SceneOptions& scene) {
  app.option_defaults()->group("Display (for .png and .jpg; the other formats hold linear radiance)");
  add_field_flag(app, "--exposure", scene.exposure, &Display::exposure, "Brighten by this many stops");
  add_field_flag(app, "--tone-curve", scene.tone_curve, &Display::tone_curve, "The tone curve");
  add_field_flag(app, "--gamma", scene.gamma, &Display::gamma, "Use a plain gamma curve with this exponent");
  add_field_flag(app, "--debug-view", scene.debug_view, &RenderSettings::debug_view, "Show something else than light");
}

/// After parsing: the flags that decide what a sample sees, as words for another command.
inline std::vector<std::string> scene_flags_of(const CLI::App& app) {
  std::vector<std::string> words;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group() != import_group && option->get_group() != settings_group) continue;
    for (const std::string& value : option->results()) {
      words.push_back(option->get_expected_min() == 0 ? option->get_name() : option->get_name() + "=" + value);
    }
  }
  return words;
}

inline void add_quiet_flag(CLI::App& app, RenderOptions& options) {
  app.add_flag("-q,--quiet", options.quiet, "Print only results, warnings and errors");
}

inline void add_output_flags(CLI::App& app, RenderOptions& options) {
  const auto store_images = [&](const std::vector<std::string>& paths) {
    options.images.assign(paths.begin(), paths.end());
  };
  app.add_option_function<std::vector<std::string>>("-o,--output", store_images,
                                                    "Write a .png, .jpg, .exr, .pfm or .hdr image; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  add_value_flag(app, "--stats", "FILE", options.stats, parse_path, "Write times, counts and the image's hash as JSON");
  add_quiet_flag(app, options);
}

/// All of RenderOptions.
inline void add_render_flags(CLI::App& app, RenderOptions& options) {
  const std::string group = app.option_defaults()->get_group();
  add_output_flags(app, options);
  add_loading_flags(app, options);
  add_device_flags(app, options);
  add_settings_flags(app, options.scene);
  add_display_flags(app, options.scene);
  app.option_defaults()->group(group);
}

}  // namespace twinray
