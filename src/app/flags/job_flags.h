#pragma once

#include "app/flags/render_flags.h"
#include "app/session/job/options.h"

namespace twinray {

/// Those that `render merge` takes too.
inline void add_result_flags(CLI::App& app, RenderOptions& options, JobOptions& job) {
  app.option_defaults()->group("Passes and denoising");
  add_value_flag(app, "--passes", "LIST", options.aovs, parse_aovs,
                 fmt::format("Layers for an .exr, or files for -o NAME.{{pass}}.exr: all, or any of {}",
                             fmt::join(names_of(Aov{}), ",")));
  app.add_flag_callback(
      "--denoise", [&] { job.denoiser = job.denoiser.value_or(Denoiser::builtin); },
      "Filter the noise out of the image");
  const auto parse_denoiser = [](std::string_view text) {
    return static_cast<Denoiser>(parse_name(text, names_of(Denoiser{})));
  };
  add_value_flag(app, "--denoiser", "NAME", job.denoiser, parse_denoiser,
                 "Denoise with builtin, or with oidn if this build has it");
}

/// All of JobOptions, after add_render_flags(). Gives the flags.
inline std::vector<CLI::Option*> add_job_flags(CLI::App& app, RenderOptions& options, JobOptions& job) {
  const std::string group = app.option_defaults()->get_group();
  const size_t earlier = app.get_options().size();
  add_result_flags(app, options, job);
  app.option_defaults()->group(
      "Many images (numbered at {frame}, %04d, #### or {camera} in a file's name, or else before its extension)");
  add_value_flag(app, "--frames", "A:B", job.frames, parse_frames, "Render frames A to B-1, or all")
      ->excludes("--frame");
  app.add_flag("--all-cameras", job.all_cameras, "Render the view of each of the scene's cameras")
      ->excludes("--camera");
  app.add_flag("--skip-finished", job.skips_finished, "Leave out the images whose files are there, of this render");

  app.option_defaults()->group("Long and divided renders");
  add_value_flag(app, "--checkpoint", "FILE", job.checkpoint, parse_path,
                 "An .exr to save the samples in, and to continue from");
  add_value_flag(app, "--checkpoint-interval", "TIME", job.checkpoint_seconds, parse_seconds, "By default 2m");
  add_value_flag(app, "--time-limit", "TIME", job.time_limit, parse_seconds,
                 "Stop after this long, such as 90s, 10m or 2h");
  CLI::Option* samples = add_value_flag(app, "--samples", "A:B", job.region.samples, parse_samples,
                                        "Render samples A to B-1 alone, into an .exr for render merge");
  add_value_flag(app, "--crop", "WxH+X+Y", job.region.crop, parse_crop, "Render these pixels alone");
  const auto parse_threshold = [](std::string_view text) { return parse_real_number(text, noise_thresholds); };
  add_value_flag(app, "--noise-threshold", "X", job.region.noise_threshold, parse_threshold,
                 "Stop sampling pixels whose relative noise is this low, such as 0.05")
      ->excludes(samples);
  add_value_flag(app, "--devices", "LIST", job.devices, parse_devices,
                 "Share the image among cpu, gpu0, gpu1..., gpus or all")
      ->excludes("--cpu", "--gpu");
  app.option_defaults()->group(group);
  const std::vector<CLI::Option*> all = app.get_options();
  return {all.begin() + static_cast<ptrdiff_t>(earlier), all.end()};
}

}  // namespace twinray
