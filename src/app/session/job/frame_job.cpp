#include "app/session/job/frame_job.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/job/checkpoint_file.h"
#include "app/session/job/fingerprint.h"
#include "app/session/job/progress_display.h"
#include "app/session/job/stop_signals.h"
#include "app/session/renderer/oidn.h"
#include "base/error.h"

namespace twinray {
namespace {

/// All that it takes to write an image's files and tell of them, with nothing that the next image changes.
struct Delivery {
  enum class Ending : uint8_t { complete, out_of_time, stopped, device_failed };

  Outputs outputs;
  RenderResult outcome;
  Outputs::Manner manner;
  Ending ending;
  uint32_t wanted_spp;
  std::optional<std::filesystem::path> checkpoint;
  Reporter reporter;
  double load_seconds;
  Stopwatch stopwatch;

  void make() const {
    std::vector<std::filesystem::path> paths = outputs.save_images(outcome, manner);
    outputs.save_stats(outcome, load_seconds, stopwatch.seconds());
    if (ending == Ending::complete) outputs.remove_partial_images();
    if (checkpoint) paths.push_back(*checkpoint);

    if (paths.empty()) return;
    const Progress& progress = outcome.progress;
    const std::string saved = list_of(paths);
    const std::string reached = fmt::format("{} of {} spp", progress.complete_spp, wanted_spp);
    if (ending == Ending::stopped)
      return print_warning(fmt::format("stopped at {}; the partial image is in {}", reached, saved));
    if (ending == Ending::device_failed) {
      return print_warning(
          fmt::format("the device failed; the {} spp that it had handed in are in {}", progress.complete_spp, saved));
    }
    if (ending == Ending::out_of_time) reporter.say("Reached the time limit at " + reached);
    reporter.say(fmt::format("Wrote {} in {} ({} rendering, at {})", saved, format_duration(stopwatch.seconds()),
                             format_duration(progress.seconds),
                             format_ray_rate(static_cast<double>(progress.rays), progress.seconds)));
  }
};

class FrameJob {
 public:
  FrameJob(RenderJob& render_job, const Shot& shot, const Outputs& outputs)
      : render_job_(render_job),
        opened_(render_job.opened()),
        renderer_(render_job.renderer()),
        reporter_(render_job.reporter()),
        region_(render_job.region()),
        options_(shot.options),
        job_(shot.job),
        outputs_(outputs),
        is_numbered_(shot.is_numbered),
        has_streams_(shot.has_streams),
        render_hash_(render_job.render_hash(shot)) {
    if (job_.checkpoint) lock_.emplace(*job_.checkpoint, shot.is_taken_over);
  }

  bool run(FileQueue& files) {
    const UpdateReport update = start();
    try {
      trace();
      return finish(update, files);
    } catch (const SampleError&) {
      throw;  // The film holds part of a pass, which no checkpoint could describe.
    } catch (const DeviceError&) {
      if (has_backup_) delivery_of(develop(update), Ending::device_failed).make();
      throw;
    }
  }

 private:
  using Ending = Delivery::Ending;

  bool wants_aovs() const { return !options_.aovs.empty() || job_.denoiser || had_aovs_; }

  UpdateReport start() {
    std::optional<Checkpoint> earlier;
    if (job_.checkpoint)
      earlier = checkpoint_to_continue(*job_.checkpoint, render_job_.fingerprint(options_.scene), opened_.corrections);
    had_aovs_ = earlier && !std::exchange(earlier->aov_pixels, {}).empty();
    const UpdateReport update = renderer_.update(opened_.scene, region_);
    if (earlier) blame(job_.checkpoint.value().string(), [&] { renderer_.resume(std::move(earlier->saved)); });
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
      render_job_.watch_pass([&] { renderer_.advance(); });
      const Progress progress = renderer_.progress();
      if (progress.samples > 0) stop_signals::defer_first();
      warn_of_losses();
      if (display) display->show(progress);
      if (stop_signals::pending() || progress.is_complete() || is_out_of_time(progress)) return;
      if (since_saving.seconds() >= job_.checkpoint_seconds) {
        job_.checkpoint ? save_checkpoint() : static_cast<void>(renderer_.save());
        if (checkpoint_failure_) print_warning(*checkpoint_failure_ + "; it will be tried again");
        has_backup_ = true;
        since_saving = {};
      }
    }
  }

  /// With nothing to continue from, a picture needs at least one sample in every pixel.
  bool is_out_of_time(const Progress& progress) const {
    return render_job_.is_out_of_time() && (job_.checkpoint || progress.complete_spp > 0);
  }

  void warn_of_losses() {
    for (const std::string& loss : renderer_.take_losses()) print_warning("going on without " + loss);
  }

  ImageMetadata metadata(bool with_names) const {
    ImageMetadata metadata = metadata_of(renderer_.progress(), renderer_.setup(), opened_.scene.display);
    // A turntable's own time is not that of the pose on it.
    if (const auto time = options_.scene.loading.selection.time) metadata["twinray:time"] = fmt::to_string(*time);
    if (with_names)
      metadata.merge(metadata_of_ids(names_by_object_id(opened_.scene), names_by_material_id(opened_.scene)));
    return metadata;
  }

  void save_sums(const std::filesystem::path& path, bool with_aovs) {
    const std::vector aov_pixels = with_aovs ? renderer_.aov_pixels() : std::vector<kernel::AovPixel>();
    has_looked_ = has_looked_ || with_aovs;
    const SavedFilmView saved = renderer_.save();
    ImageMetadata attributes = metadata(with_aovs);
    attributes.merge(describe_display(opened_.scene.display));
    attributes["twinray:render"] = render_hash_;
    attributes["twinray:wanted_spp"] = std::to_string(opened_.scene.settings.spp);
    write_checkpoint(path, {saved, render_job_.fingerprint(options_.scene), attributes,
                            opened_.scene.settings.transparent, aov_pixels});
  }

  /// A failure is noted and not thrown: the images may be on another disk, and the next try may succeed.
  void save_checkpoint() try {
    checkpoint_failure_.reset();
    const auto save = [&](bool with_aovs) {
      lock_.value().save([&] { save_sums(job_.checkpoint.value(), with_aovs); });
    };
    // Finding the passes takes a CPU longer than a scheduler waits between its signal and its kill.
    if (wants_aovs() && !has_looked_ && renderer_.device() == Device::cpu) save(false);
    save(wants_aovs());
  } catch (const OutputError& error) {
    checkpoint_failure_ = error.what();
  }

  RenderResult develop(const UpdateReport& update) {
    // The sums go first: they are what cannot be made again in a moment.
    if (job_.checkpoint) save_checkpoint();
    RenderResult outcome =
        result_of(renderer_, job_.denoiser == Denoiser::builtin ? renderer_.denoised() : renderer_.image(), update);
    if (!options_.aovs.empty() || job_.denoiser == Denoiser::oidn) outcome.aov_pixels = renderer_.aov_pixels();
    if (job_.denoiser == Denoiser::oidn) outcome.image = denoised_by_oidn(std::move(outcome.image), outcome.aov_pixels);
    return outcome;
  }

  /// Running the command again finishes what is partial.
  bool is_continuable() const { return is_numbered_ || job_.skips_finished || job_.checkpoint; }

  Delivery delivery_of(RenderResult outcome, Ending ending) {
    const auto has = [&](Aov aov) { return std::ranges::count(options_.aovs, aov) > 0; };
    // An image that was to be rendered for a set time is the result, unless that would replace a better one.
    const bool is_result =
        ending == Ending::complete || (ending == Ending::out_of_time && !is_continuable() &&
                                       !outputs_.have_more_than(outcome.progress.complete_spp, render_hash_));
    Outputs::Manner manner{opened_.scene.display, metadata(has(Aov::object_id) || has(Aov::material_id)), !is_result,
                           crop_window_of(outcome.setup)};
    manner.metadata["twinray:render"] = render_hash_;
    if (region_.samples)
      manner.write_exr = [this](const std::filesystem::path& path) { save_sums(path, wants_aovs()); };
    return {.outputs = outputs_,
            .outcome = std::move(outcome),
            .manner = std::move(manner),
            .ending = ending,
            .wanted_spp = region_.samples ? region_.samples->size() : opened_.scene.settings.spp,
            .checkpoint = checkpoint_failure_ ? std::nullopt : job_.checkpoint,
            .reporter = {options_.quiet},
            .load_seconds = opened_.seconds,
            .stopwatch = is_numbered_ ? stopwatch_ : render_job_.stopwatch()};
  }

  bool finish(const UpdateReport& update, FileQueue& files) {
    RenderResult outcome = develop(update);
    while (!outcome.progress.is_complete() && !stop_signals::pending() && !is_out_of_time(outcome.progress)) {
      trace();  // A device failed as it handed in its samples.
      outcome = develop(update);
    }
    warn_of_losses();
    warn_of_faulty_samples(outcome.progress, &options_.scene);

    if (checkpoint_failure_) {
      print_error(*checkpoint_failure_);
      render_job_.note_unsaved_checkpoint();
    }
    const bool is_complete = outcome.progress.is_complete();
    const Ending cut_short = stop_signals::pending() ? Ending::stopped : Ending::out_of_time;
    const uint64_t pixels = outcome.image.pixels().size();
    Delivery delivery = delivery_of(std::move(outcome), is_complete ? Ending::complete : cut_short);
    if (delivery.manner.write_exr || has_streams_) {
      delivery.make();  // It needs the renderer as it is now, or must keep its turn.
    } else {
      files.add(pixels, std::bind_front(&Delivery::make, std::move(delivery)));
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
  std::string render_hash_;
  std::optional<CheckpointLock> lock_;
  std::optional<std::string> checkpoint_failure_;  ///< Of the last try.
  bool has_looked_ = false;                        ///< The renderer has found the passes.
  bool has_backup_ = false;
  bool had_aovs_ = false;  ///< The checkpoint had, and keeps them.
};

}  // namespace

bool take(RenderJob& render_job, const Shot& shot, const Outputs& outputs, FileQueue& files) {
  return FrameJob(render_job, shot, outputs).run(files);
}

}  // namespace twinray
