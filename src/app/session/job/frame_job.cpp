#include "app/session/job/frame_job.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/job/checkpoint_file.h"
#include "app/session/job/fingerprint.h"
#include "app/session/job/progress_display.h"
#include "app/session/job/stop_signals.h"
#include "app/session/renderer/denoiser.h"
#include "base/error.h"

namespace twinray {
namespace {

/// A finished frame that waits to be written and reported. It holds copies, so the next frame can render meanwhile.
struct PendingOutput {
  enum class Ending : uint8_t { complete, out_of_time, stopped, device_failed };

  Outputs outputs;
  RenderResult result;
  Outputs::WriteOptions write_options;
  Ending ending;
  uint32_t wanted_spp;
  std::optional<std::filesystem::path> checkpoint;
  Reporter reporter;
  double load_seconds;
  Stopwatch stopwatch;

  void write() const {
    std::vector<std::filesystem::path> paths = outputs.save_images(result, write_options);
    outputs.save_stats(result, load_seconds, stopwatch.seconds());
    if (ending == Ending::complete) outputs.remove_partial_images();
    if (checkpoint) paths.push_back(*checkpoint);

    if (paths.empty()) return;
    const Progress& progress = result.progress;
    const std::string saved = list_of(paths);
    const std::string reached = fmt::format("{} of {} spp", progress.complete_spp, wanted_spp);
    if (ending == Ending::stopped)
      return print_warning(fmt::format("stopped at {}; the partial image is in {}", reached, saved));
    if (ending == Ending::device_failed) {
      return print_warning(fmt::format("the device failed; the {} spp saved before the failure are in {}",
                                       progress.complete_spp, saved));
    }
    if (ending == Ending::out_of_time) reporter.say("Reached the time limit at " + reached);
    reporter.say(fmt::format("Wrote {} in {} ({} rendering, at {})", saved, format_duration(stopwatch.seconds()),
                             format_duration(progress.seconds),
                             format_ray_rate(static_cast<double>(progress.rays), progress.seconds)));
  }
};

/// Renders one image of a job: resumes its checkpoint, traces, saves checkpoints, and resolves the result.
class FrameJob {
 public:
  FrameJob(RenderJob& render_job, const FrameSpec& spec, const Outputs& outputs)
      : render_job_(render_job),
        opened_(render_job.opened()),
        renderer_(render_job.renderer()),
        reporter_(render_job.reporter()),
        region_(render_job.region()),
        options_(spec.options),
        job_(spec.job),
        outputs_(outputs),
        is_numbered_(spec.is_numbered),
        has_streams_(spec.has_streams),
        fingerprint_(render_job.fingerprint(spec.options.scene)),
        render_hash_(render_job.render_hash(spec)) {
    if (job_.checkpoint) lock_.emplace(*job_.checkpoint, spec.is_taken_over);
  }

  bool run(FileQueue& files) {
    const UpdateReport update = start();
    try {
      trace();
      return finish(update, files);
    } catch (const SampleError&) {
      throw;  // The film holds part of a work tile, which no checkpoint could describe.
    } catch (const DeviceError&) {
      if (has_backup_) pending_output(resolve(update), Ending::device_failed).write();
      throw;
    }
  }

 private:
  using Ending = PendingOutput::Ending;

  bool wants_aovs() const { return !options_.aovs.empty() || job_.denoiser || had_aovs_; }

  UpdateReport start() {
    std::optional<Checkpoint> earlier;
    if (job_.checkpoint) earlier = checkpoint_to_continue(*job_.checkpoint, fingerprint_, opened_.corrections);
    if (earlier) mattes_ = mattes_in(*earlier);
    for (const Aov matte : mattes_among(options_.aovs)) mattes_.insert(matte);
    had_aovs_ = earlier && !std::exchange(earlier->aovs, AovImages()).empty();
    const UpdateReport update = renderer_.update(opened_.scene, region_);
    if (earlier)
      with_error_context(job_.checkpoint.value().string(), [&] { renderer_.resume(std::move(earlier->saved)); });
    has_backup_ = earlier.has_value();
    if (!is_numbered_) reporter_.say(describe_render(options_.scene, opened_.scene, renderer_));
    if (earlier)
      reporter_.say(fmt::format("Continuing from the {} spp in {}", renderer_.progress().complete_spp,
                                job_.checkpoint->string()));
    return update;
  }

  void trace() {
    std::optional<ProgressDisplay> display;
    if (!reporter_.quiet) display.emplace(renderer_.progress().samples);
    Stopwatch since_saving;
    for (;;) {
      render_job_.watch_step([&] { renderer_.advance(); });
      const Progress progress = renderer_.progress();
      if (progress.samples > 0) stop_signals::defer_first();
      warn_of_failed_devices();
      if (display) display->show(progress);
      job_.monitor->fraction_of_image =
          static_cast<double>(progress.samples) / static_cast<double>(progress.total_samples);
      if (job_.pending_stop() || progress.is_complete() || is_out_of_time(progress)) return;
      if (since_saving.seconds() >= job_.checkpoint_seconds) {
        job_.checkpoint ? try_to_save_checkpoint() : static_cast<void>(renderer_.save());
        if (checkpoint_failure_) print_warning(*checkpoint_failure_ + "; it will be tried again");
        has_backup_ = true;
        since_saving = {};
      }
    }
  }

  /// With nothing to continue from, an image needs at least one sample in every pixel. A checkpoint does not hold the
  /// path guide, so a job that stopped while training would never get further.
  bool is_out_of_time(const Progress& progress) const {
    return render_job_.is_out_of_time() && !progress.is_training && (job_.checkpoint || progress.complete_spp > 0);
  }

  void warn_of_failed_devices() {
    for (const std::string& failure : renderer_.take_device_failures()) print_warning("going on without " + failure);
  }

  /// Returns the attributes that this job adds to the usual ones, or puts in their place.
  ImageMetadata job_metadata() const {
    ImageMetadata metadata{{"twinray:render", render_hash_}};
    // On a turntable the scene's time turns the camera, while --time gives the pose.
    if (const auto time = options_.scene.loading.selection.time) metadata["twinray:time"] = fmt::to_string(*time);
    return metadata;
  }

  void save_sums(const std::filesystem::path& path, bool with_aovs) {
    has_computed_aovs_ = has_computed_aovs_ || with_aovs;
    save_checkpoint(path, renderer_, {opened_.scene, fingerprint_, job_metadata(), mattes_}, with_aovs);
  }

  /// A failure is noted and not thrown: the images may be on another disk, and the next try may succeed.
  void try_to_save_checkpoint() try {
    checkpoint_failure_.reset();
    const auto save = [&](bool with_aovs) {
      lock_.value().save([&] { save_sums(job_.checkpoint.value(), with_aovs); });
    };
    // Computing the AOVs can take a CPU longer than a cluster's scheduler waits between its signal and its kill.
    if (wants_aovs() && !has_computed_aovs_ && renderer_.device() == Device::cpu) save(false);
    save(wants_aovs());
  } catch (const OutputError& error) {
    checkpoint_failure_ = error.what();
  }

  RenderResult resolve(const UpdateReport& update) {
    // The sums go first: they are what cannot be made again in a moment.
    if (job_.checkpoint) try_to_save_checkpoint();
    RenderResult result = result_of(renderer_, resolve_image(renderer_, job_.denoiser), update);
    if (job_.denoiser) result.noisy = renderer_.image();
    if (!options_.aovs.empty()) result.aovs = renderer_.aovs(opened_.scene, options_.aovs);
    return result;
  }

  /// Whether running the command again would finish a partial image.
  bool is_continuable() const { return is_numbered_ || job_.skips_finished || job_.checkpoint; }

  PendingOutput pending_output(RenderResult result, Ending ending) {
    // An image that was to be rendered for a set time is the result, unless that would replace a better one.
    const bool is_result =
        ending == Ending::complete || (ending == Ending::out_of_time && !is_continuable() &&
                                       !outputs_.have_more_than(result.progress.complete_spp, render_hash_));
    Outputs::WriteOptions write_options{opened_.scene.display, encoding_of(opened_.scene), job_metadata(), !is_result,
                                        crop_window_of(result.setup)};
    write_options.metadata.merge(metadata_of(result.progress, result.setup, opened_.scene.display));
    write_options.metadata.merge(metadata_of_ids(opened_.scene, options_.aovs));
    if (region_.samples)
      write_options.write_exr = [this](const std::filesystem::path& path) { save_sums(path, wants_aovs()); };
    return {.outputs = outputs_,
            .result = std::move(result),
            .write_options = std::move(write_options),
            .ending = ending,
            .wanted_spp = region_.samples ? region_.samples->size() : opened_.scene.settings.spp,
            .checkpoint = checkpoint_failure_ ? std::nullopt : job_.checkpoint,
            .reporter = {options_.quiet},
            .load_seconds = opened_.seconds,
            .stopwatch = is_numbered_ ? stopwatch_ : render_job_.stopwatch()};
  }

  bool finish(const UpdateReport& update, FileQueue& files) {
    RenderResult result = resolve(update);
    while (!result.progress.is_complete() && !job_.pending_stop() && !is_out_of_time(result.progress)) {
      trace();  // A device failed while its samples were being gathered.
      result = resolve(update);
    }
    warn_of_failed_devices();
    warn_of_faulty_samples(result.progress, &options_.scene);

    if (checkpoint_failure_) {
      print_error(*checkpoint_failure_);
      render_job_.note_unsaved_checkpoint();
    }
    const bool is_complete = result.progress.is_complete();
    if (is_complete) {
      job_.monitor->fraction_of_image = 0;
      ++job_.monitor->finished_images;
    }
    const Ending cut_short = job_.pending_stop() ? Ending::stopped : Ending::out_of_time;
    const uint64_t pixels = result.image.pixels().size();
    PendingOutput output = pending_output(std::move(result), is_complete ? Ending::complete : cut_short);
    if (output.write_options.write_exr || has_streams_) {
      output.write();  // A sample range needs the renderer as it is now, and frames must reach a stream in order.
    } else {
      files.add(pixels, std::bind_front(&PendingOutput::write, std::move(output)));
    }
    return is_complete || !is_continuable();
  }

  Stopwatch stopwatch_;
  RenderJob& render_job_;
  const OpenedScene& opened_;
  Renderer& renderer_;
  const Reporter& reporter_;
  const RenderRegion& region_;
  const RenderOptions& options_;
  const JobOptions& job_;
  const Outputs& outputs_;
  bool is_numbered_;
  bool has_streams_;
  Fingerprint fingerprint_;
  std::string render_hash_;
  std::optional<CheckpointLock> lock_;
  std::optional<std::string> checkpoint_failure_;  ///< Why the last attempt to save failed, if it did.
  std::set<Aov> mattes_;                           ///< The Cryptomattes that checkpoints get.
  bool has_computed_aovs_ = false;
  bool has_backup_ = false;  ///< The host holds samples that would outlast a failure of the device.
  bool had_aovs_ = false;    ///< The earlier checkpoint had AOVs, so later ones have them too.
};

}  // namespace

bool render_frame(RenderJob& render_job, const FrameSpec& spec, const Outputs& outputs, FileQueue& files) {
  return FrameJob(render_job, spec, outputs).run(files);
}

}  // namespace twinray
