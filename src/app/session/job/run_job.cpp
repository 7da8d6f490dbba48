#include "app/session/job/run_job.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/job/file_patterns.h"
#include "app/session/job/frame_job.h"
#include "app/session/job/video.h"
#include "app/session/renderer/denoiser.h"
#include "app/session/setup/replay.h"
#include "base/error.h"
#include "scene/io/common/unique_names.h"

namespace twinray {
namespace {

/// Sets the options that the flags imply: whether the scene plays, and the checkpoint of a --samples range.
void add_implied_options(RenderOptions& options, JobOptions& job) {
  require_denoiser(job.denoiser);
  options.scene.plays = has_frames(options, job);
  if (job.region.samples && !job.checkpoint) {
    // A render of a --samples range is its own checkpoint, so that a job which is stopped and started again loses
    // nothing.
    const auto part = std::ranges::find_if(options.images, is_multichannel_exr);
    if (part == options.images.end()) {
      print_warning("there will be nothing to merge: --samples saves its sums in an .exr output or a --checkpoint");
    } else {
      job.checkpoint = *part;
      options.images.erase(part);
    }
  }
}

/// The default depends on the passes, which a scene may add.
void add_default_image(RenderOptions& options, const JobOptions& job) {
  if (options.images.empty() && !(job.checkpoint && job.region.samples)) options.images = {default_image(options)};
}

Outputs outputs_of(const FrameSpec& spec) { return Outputs(spec.options, spec.job.checkpoint, false); }

bool is_skipped(RenderJob& render_job, const FrameSpec& spec, const Outputs& outputs) {
  render_job.choose_view(spec);
  return (spec.job.skips_finished || spec.is_taken_over) &&
         outputs.are_finished(render_job.render_hash(spec), render_job.opened().files);
}

std::string hash_of_frames(RenderJob& render_job, const Sequence& sequence) {
  const FrameSpec first = sequence.at(0);
  render_job.choose_view(first);
  return fmt::format("{}x{};", render_job.render_hash(first), sequence.size());
}

void join(FrameScheduler& frame_scheduler, RenderJob& render_job, const Sequence& sequence) {
  const FrameSpec first = sequence.at(0);
  render_job.set_up(first);
  render_job.renderer().update(render_job.opened().scene, render_job.region());
  Fingerprint fingerprint = render_job.fingerprint(first.options.scene);
  fingerprint["number of images"] = std::to_string(sequence.size());
  fingerprint["spp"] = std::to_string(render_job.opened().scene.settings.spp);
  frame_scheduler.join(fingerprint, render_job.renderer().scene_hash(), sequence.size());
}

/// Poses and renders one image of a sequence. Its errors say which image it was.
bool render_numbered_frame(RenderJob& render_job, const FrameSpec& spec, const Outputs& outputs, FileQueue& files) {
  const SceneOptions& scene = spec.options.scene;
  try {
    render_job.set_up(spec);
    return render_frame(render_job, spec, outputs, files);
  } catch (const SampleError& error) {
    throw with_replay(error, scene);
  } catch (const InputError& error) {
    if (!scene.frame) throw;
    throw InputError(fmt::format("frame {}: {}", *scene.frame, error.what()));
  }
}

}  // namespace

ExitStatus run_job(RenderOptions options, JobOptions job, const AddWorkers& add_workers) {
  add_implied_options(options, job);
  if (const auto video = std::ranges::find_if(options.images, is_video); video != options.images.end())
    throw InputError(video->string() + ": a video needs --frames or --turntable");
  if (!options.images.empty() || job.checkpoint)
    outputs_of(FrameSpec::single(options, job));  // To fail before loading.
  RenderJob render_job(options, job);
  add_default_image(options, job);
  const FrameSpec spec = FrameSpec::single(options, job);
  const Outputs outputs = outputs_of(spec);
  outputs.check_against(render_job.opened());
  if (is_skipped(render_job, spec, outputs)) {
    render_job.reporter().say("Skipped the image, whose files are there");
    return ExitStatus::done;
  }
  if (add_workers) add_workers(render_job.renderer(), render_job.fingerprint(options.scene));
  FileQueue files;
  const bool is_done = render_frame(render_job, spec, outputs, files);
  files.finish();
  return render_job.exit_status(!is_done);
}

ExitStatus run_sequence(RenderOptions options, JobOptions job, FrameScheduler* frame_scheduler) {
  add_implied_options(options, job);
  Videos videos(options, job, frame_scheduler != nullptr);
  RenderJob render_job(options, job);
  add_default_image(options, job);
  const Sequence sequence(options, job, render_job.opened().scene);
  job.monitor->images_of_a_variant = sequence.size();
  const std::string video_hash = videos.empty() ? "" : hash_of_frames(render_job, sequence);
  if (job.skips_finished) videos.skip_if_finished(video_hash, options);
  if (options.images.empty() && !job.checkpoint) {
    render_job.reporter().say("Skipped the video, which is there");
    return ExitStatus::done;
  }
  if (frame_scheduler != nullptr) {
    join(*frame_scheduler, render_job, sequence);
    render_job.watch_step = std::bind_front(&FrameScheduler::watch, frame_scheduler);
  }
  render_job.reporter().say(
      fmt::format("{}: {}", describe_render(options.scene, render_job.opened().scene, render_job.renderer()),
                  format_count(sequence.size(), "image")));

  FileQueue files;
  uint64_t finished = 0;
  uint64_t skipped = 0;
  bool is_cut_short = false;
  for (uint64_t next = 0; !is_cut_short; ++next) {
    const auto [index, is_taken_over] =
        frame_scheduler != nullptr ? frame_scheduler->next() : FrameScheduler::Assignment{next};
    if (index >= sequence.size()) break;
    FrameSpec spec = sequence.at(index);
    spec.is_taken_over = is_taken_over;
    const Outputs outputs = outputs_of(spec);
    outputs.check_against(render_job.opened());
    if (is_skipped(render_job, spec, outputs)) {
      ++skipped;
      continue;
    }
    is_cut_short = job.pending_stop() || (finished > 0 && render_job.is_out_of_time()) ||
                   !render_numbered_frame(render_job, spec, outputs, files);
    if (!is_cut_short) ++finished;
  }
  files.finish();
  if (!is_cut_short && !job.pending_stop())
    videos.encode(sequence.frames(), video_hash, render_job.opened(), render_job.reporter());

  if (frame_scheduler == nullptr) {
    render_job.reporter().say(fmt::format("Finished {} in {}{}", format_count(finished, "image"),
                                          format_duration(render_job.stopwatch().seconds()),
                                          skipped > 0 ? fmt::format(", and skipped {}", skipped) : ""));
  }
  if (is_cut_short) print_warning("stopped with images left, which --skip-finished will render");
  return render_job.exit_status(is_cut_short);
}

ExitStatus run_render(const RenderOptions& options, const JobOptions& job) {
  const auto run = [](const RenderOptions& chosen, const JobOptions& own) {
    return is_sequence(chosen, own) ? run_sequence(chosen, own) : run_job(chosen, own);
  };
  if (!job.all_variants) return run(options, job);

  SceneOptions silent = options.scene;
  silent.hides_warnings = !silent.strict;
  const std::vector<std::string> variants = inspect_scene(silent).variants;
  if (variants.empty()) throw InputError(scene_name(options.scene) + ": --all-variants finds no material variant");
  job.monitor->variants = variants.size();
  io::UniqueNames names;
  ExitStatus status = ExitStatus::done;
  for (const std::string& variant : variants) {
    RenderOptions chosen = options;
    chosen.scene.loading.selection.choices.variant = variant;
    chosen.scene.flags.push_back("--variant=" + variant);
    JobOptions own = job;
    own.variant_in_files = names.claim(sanitize_file_name(variant));
    if (const ExitStatus ending = run(chosen, own); ending != ExitStatus::done) status = ending;
    if (job.pending_stop()) break;
  }
  return status;
}

}  // namespace twinray
