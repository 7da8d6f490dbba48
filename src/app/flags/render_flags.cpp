#include "app/flags/render_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>

#include "app/flags/value_flags.h"
#include "base/lowercase.h"

namespace twinray {
namespace {

constexpr const char* import_group = "Import";
constexpr const char* settings_group = "Settings (by default the scene's own)";

void add_import_flags(Command& command, LoadOptions& options) {
  const std::string group = command.group();
  command.set_group(import_group);
  add_value_flag(command, "--env", "FILE", options.environment, parse_path,
                 "An image to light the scene with, or studio, or none");
  add_value_flag(command, "--background", "WHAT", options.background, parse_background,
                 "What the camera sees behind the scene: white, a linear 1,0.9,0.8, an sRGB #f0e8e0, or an image");
  command.add_switch("--studio", options.is_in_studio, "Put the model on white, with a contact shadow");
  Selection& selection = options.selection;
  add_value_flag(
      command, "--time", "X", selection.time, [](std::string_view text) { return parse_real_number(text, Range{}); },
      "Pose the animation at this many seconds");
  add_value_flag(command, "--animation", "NAME", selection.choices.animation, std::identity(),
                 "Play this one of them alone");
  add_value_flag(command, "--scene", "NAME", selection.choices.scene, std::identity(), "One of a glTF file's scenes");
  add_value_flag(command, "--variant", "NAME", selection.choices.variant, std::identity(),
                 "One of a glTF or USD file's variants");
  const auto parse_up = [](std::string_view text) {
    return static_cast<UpAxis>(parse_name(lowercase(std::string(text)), names_of(UpAxis{})));
  };
  add_value_flag(command, "--up", "AXIS", selection.up, parse_up, "The axis that is up in a model: y, or z as in CAD");
  Normalization& normalization = selection.normalization;
  add_value_flag(
      command, "--fit", "X", normalization.fit,
      [](std::string_view text) { return parse_real_number(text, limits::lengths); },
      "Centre the file, and scale its longest side to this length");
  command.add_switch(
      "--no-lights", [&] { normalization.has_lights = false; }, "Leave out the file's point, spot and sun lights");
  command.add_switch("--two-sided", normalization.is_two_sided, "Show the backs of all faces");
  add_value_flag(command, "--root", "FOLDER", options.root, parse_path,
                 "Let the scene read no file outside this folder");
  const auto store_defines = [&](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const size_t equals = text.find('=');
      if (equals == 0 || equals == std::string::npos)
        throw InputError(fmt::format("-D must be NAME=VALUE, not \"{}\"", text));
      selection.defines[text.substr(0, equals)] = text.substr(equals + 1);
    }
  };
  command.add_repeatable("-D,--define", "NAME=VALUE", store_defines, "Set a Mitsuba file's $NAME; may be repeated");
  command.set_group(group);
}

}  // namespace

void add_loading_flags(Command& command, RenderOptions& options) {
  constexpr auto parse_threads = [](std::string_view text) { return parse_whole_number(text, Range{1, 1024}); };
  add_value_flag(command, "SCENE", "", options.scene.path, parse_path,
                 "The scene file; without one, the built-in scene")
      .at_most_once();
  command.add_switch("--strict", options.scene.strict, "Treat warnings about the scene as errors");
  add_value_flag(command, "--threads", "N", options.resources.threads, parse_threads,
                 "CPU threads; by default, one for each core");
  add_import_flags(command, options.scene.loading);
}

void add_device_flags(Command& command, RenderOptions& options, const std::string& group) {
  command.set_group(group);
  const Flag gpu = command.add_switch("--gpu", [&] { options.device = Device::gpu; }, "Render on the GPU, or fail");
  command.add_switch("--cpu", [&] { options.device = Device::cpu; }, "Render on the CPU").excludes(gpu);
  add_value_flag(command, "--gpu-memory", "SIZE", options.resources.gpu_memory, parse_byte_count,
                 "The most to allocate on the GPU, such as 512M");
  command.add_switch("--check", options.resources.checks_indices, "Run slow kernels that check every index");
}

void add_settings_flags(Command& command, SceneOptions& scene) {
  command.set_group(settings_group);
  add_value_flag(command, "--camera", "NAME", scene.camera, std::identity(),
                 "One of the cameras that render info lists, or auto to frame everything");
  add_value_flag(command, "--size", "WxH", scene.size, parse_image_size, "Width and height in pixels");
  add_field_flag(command, "--spp", scene.spp, &RenderSettings::spp, "Samples per pixel");
  add_field_flag(command, "--max-bounces", scene.max_bounces, &RenderSettings::max_bounces,
                 "0 shows emitters only, 1 is direct light");
  add_field_flag(command, "--seed", scene.seed, &RenderSettings::seed, "Another seed gives other noise");
  command.add_switch("--seed-per-image", scene.has_seed_per_image, "Give each frame and camera noise of its own");
  add_field_flag(command, "--filter", scene.filter, &RenderSettings::filter, "The pixel filter");
  add_field_flag(command, "--guiding", scene.guiding, &RenderSettings::guiding, "Whether paths are guided");
  add_field_flag(command, "--firefly-clamp", scene.firefly_clamp, &RenderSettings::firefly_clamp,
                 "The most that indirect light may add at one bounce; 0 is no limit. It darkens the image");
  command.add_switch("--transparent", scene.transparent,
                     "Leave the background out, and give .png, .tif and .exr files alpha");

  const auto parse_frame = [](std::string_view text) { return parse_whole_number(text, {0, most_frames - 1}); };
  const auto parse_turn = [](std::string_view text) { return parse_whole_number(text, {1, most_frames}); };
  add_value_flag(command, "--frame", "N", scene.frame, parse_frame, "One frame of the animation, counted from 0");
  add_field_flag(command, "--fps", scene.fps, &RenderSettings::fps, "Frames per second");
  add_field_flag(command, "--shutter", scene.shutter, &RenderSettings::shutter,
                 "Blur the motion of this much of a frame, such as 0.5");
  add_value_flag(command, "--turntable", "N", scene.turntable, parse_turn,
                 "Circle the scene with the camera in N frames");
  add_value_flag(command, "--turn", "WHAT", scene.turn, std::identity(),
                 "What the turntable turns: camera, product, or a node by its name")
      .needs(command.flag("--turntable"));
}

void add_display_flags(Command& command, SceneOptions& scene) {
  command.set_group("Display (for .png, .tif and .jpg; the other formats hold linear radiance)");
  add_field_flag(command, "--exposure", scene.exposure, &Display::exposure, "Brighten by this many stops");
  add_field_flag(command, "--tone-curve", scene.tone_curve, &Display::tone_curve, "The tone curve");
  add_field_flag(command, "--gamma", scene.gamma, &Display::gamma, "Use a plain gamma curve with this exponent");
  add_value_flag(
      command, "--white-balance", "KELVINS", scene.white_balance,
      [](std::string_view text) { return parse_field(text, &Display::white_balance); },
      "The colour temperature that is to look neutral");
  add_field_flag(command, "--tint", scene.tint, &Display::tint, "Balance along the other axis, from green to magenta");
  add_value_flag(command, "--ocio-config", "FILE", scene.ocio_config, std::identity(),
                 "An OpenColorIO configuration; by default $OCIO");
  add_value_flag(command, "--ocio-display", "NAME", scene.ocio_display, std::identity(), "One of its displays");
  add_value_flag(command, "--ocio-view", "NAME", scene.ocio_view, std::identity(),
                 "One of its views, in place of a tone curve");
  add_value_flag(command, "--ocio-look", "NAME", scene.ocio_look, std::identity(), "One of its looks");
  add_field_flag(command, "--debug-view", scene.debug_view, &RenderSettings::debug_view,
                 "Show something else than light");

  command.set_group("Encoding");
  add_field_flag(command, "--color-space", scene.color_space, &ImageEncoding::color_space,
                 "The linear space of an .exr");
  command.add_switch("--half", scene.half, "Give an .exr's colours 16 bits");
  add_field_flag(command, "--exr-compression", scene.compression, &ImageEncoding::compression, "By default zip");
  const auto parse_bits = [](std::string_view text) {
    return parse_name(text, std::array<std::string_view, 2>{"8", "16"}) == 0 ? 8U : 16U;
  };
  add_value_flag(command, "--bit-depth", "N", scene.bit_depth, parse_bits, "8 or 16, for .png and .tif");
}

std::vector<std::string> scene_flags_of(const Command& command) {
  std::vector<std::string> arguments;
  for (const Flag flag : command.flags()) {
    if (flag.group() != import_group && flag.group() != settings_group) continue;
    std::ranges::move(flag.given_arguments(), std::back_inserter(arguments));
  }
  return arguments;
}

void add_quiet_flag(Command& command, RenderOptions& options) {
  command.add_switch("-q,--quiet", options.quiet, "Print only results, warnings and errors");
}

void add_output_flags(Command& command, RenderOptions& options) {
  const auto store_images = [&](const std::vector<std::string>& paths) {
    options.images.assign(paths.begin(), paths.end());
  };
  command.add_repeatable(
      "-o,--output", "FILE", store_images,
      "Write a .png, .jpg, .tif, .exr, .pfm or .hdr image; a sequence may be an .mp4 or a .gif. It may be repeated");
  add_value_flag(command, "--stats", "FILE", options.stats, parse_path,
                 "Write times, counts and the image's hash as JSON");
  add_quiet_flag(command, options);
}

void add_render_flags(Command& command, RenderOptions& options) {
  const std::string group = command.group();
  add_output_flags(command, options);
  add_loading_flags(command, options);
  add_device_flags(command, options);
  add_settings_flags(command, options.scene);
  add_display_flags(command, options.scene);
  command.set_group(group);
}

}  // namespace twinray
