#include "app/flags/job_flags.h"

#include "app/flags/value_flags.h"

namespace twinray {

void add_result_flags(Command& command, RenderOptions& options, JobOptions& job) {
  command.set_group("Passes and denoising");
  const auto parse_passes = [&](std::string_view text) {
    job.overrides_passes = true;
    return parse_aovs(text);
  };
  add_value_flag(command, "--passes", "LIST", options.aovs, parse_passes,
                 fmt::format("Layers for an .exr, or files for -o NAME.{{pass}}.exr or .png: none, all (up to "
                             "class_id), lighting (background to volume), or any of {}",
                             fmt::join(names_of(Aov{}), ",")));
  add_value_flag(
      command, "--depth-scale", "X", options.depth_scale,
      [](std::string_view text) { return parse_real_number(text, limits::lengths); },
      "The steps to a metre in a .png of the pass depth; by default 1000");
  command.add_switch(
      "--denoise", [&] { job.denoiser = job.denoiser.value_or(Denoiser::builtin); },
      "Filter the noise out of the image");
  const auto parse_denoiser = [&](std::string_view text) {
    job.overrides_denoiser = true;
    return static_cast<Denoiser>(parse_name(text, names_of(Denoiser{})));
  };
  add_value_flag(command, "--denoiser", "NAME", job.denoiser, parse_denoiser,
                 "Denoise with builtin, or with oidn if this build has it");
  command.add_switch("--no-denoise", job.overrides_denoiser, "Do not denoise, though the scene asks for it")
      .excludes("--denoise")
      .excludes("--denoiser");
}

Flag add_noise_threshold_flag(Command& command, JobOptions& job) {
  const auto parse_threshold = [](std::string_view text) { return parse_real_number(text, noise_thresholds); };
  return add_value_flag(command, "--noise-threshold", "X", job.region.noise_threshold, parse_threshold,
                        "Stop sampling pixels whose relative noise is this low, such as 0.05");
}

std::vector<Flag> add_job_flags(Command& command, RenderOptions& options, JobOptions& job) {
  const std::string group = command.group();
  const size_t earlier = command.flags().size();
  add_result_flags(command, options, job);
  command.set_group(
      "Many images (numbered at {frame}, %04d, ####, {camera} or {variant} in a file's name, or else before its "
      "extension)");
  add_value_flag(command, "--frames", "A:B", job.frames, parse_frames, "Render frames A to B-1, or all")
      .excludes("--frame");
  command.add_switch("--all-cameras", job.all_cameras, "Render the view of each of the scene's cameras")
      .excludes("--camera");
  command.add_switch("--all-variants", job.all_variants, "Render each of a glTF or USD file's variants")
      .excludes("--variant");
  command.add_switch("--skip-finished", job.skips_finished,
                     "Leave out the images whose files are there, of this render");

  command.set_group("Long and divided renders");
  add_value_flag(command, "--checkpoint", "FILE", job.checkpoint, parse_path,
                 "An .exr to save the samples in, and to continue from");
  add_value_flag(command, "--checkpoint-interval", "TIME", job.checkpoint_seconds, parse_seconds, "By default 2m");
  add_value_flag(command, "--time-limit", "TIME", job.time_limit, parse_seconds,
                 "Stop after this long, such as 90s, 10m or 2h");
  const Flag samples = add_value_flag(command, "--samples", "A:B", job.region.samples, parse_samples,
                                      "Render samples A to B-1 alone, into an .exr for render merge");
  add_value_flag(command, "--crop", "WxH+X+Y", job.region.crop, parse_crop, "Render these pixels alone");
  add_noise_threshold_flag(command, job).excludes(samples);
  add_value_flag(command, "--devices", "LIST", job.devices, parse_devices,
                 "Share the image among cpu, gpu0, gpu1..., gpus or all")
      .excludes("--cpu")
      .excludes("--gpu");
  command.set_group(group);
  return command.flags(earlier);
}

}  // namespace twinray
