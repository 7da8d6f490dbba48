#include "app/cli/job/job.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/api/oidn.h"
#include "app/cli/common/devices.h"
#include "app/cli/common/outputs.h"
#include "app/cli/job/description.h"
#include "app/cli/job/progress_display.h"
#include "app/cli/job/stop_signals.h"
#include "base/error.h"
#include "base/stopwatch.h"

namespace twinray::cli {
namespace {

/// The first GPU leads, since the lead also builds the trees and denoises.
Renderer renderer_for(std::vector<DeviceName> names, DeviceOptions options) {
  std::ranges::stable_partition(names, [](const DeviceName& name) { return name.device == Device::gpu; });
  std::optional<Renderer> renderer;
  for (const auto& [device, index] : names) {
    // Where there is no GPU, asking for the first gives the reason.
    const bool is_every_gpu = device == Device::gpu && !index;
    const uint32_t count = is_every_gpu ? max(count_gpus(), names.size() > 1 ? 0U : 1U) : 1;
    for (uint32_t number = 0; number < count; ++number) {
      options.gpu_index = index.value_or(number);
      renderer ? renderer->add_device(device, options) : static_cast<void>(renderer.emplace(device, options));
    }
  }
  return renderer ? *std::move(renderer) : Renderer(Device::gpu, options);
}

std::optional<Device> device_to_start(const RenderOptions& options, const JobOptions& job) {
  if (job.devices.empty()) return options.device;
  return std::ranges::count(job.devices, Device::gpu, &DeviceName::device) > 0 ? Device::gpu : Device::cpu;
}

class Job {
 public:
  Job(const RenderOptions& options, const JobOptions& job, const Recruiter& recruit)
      : options_(options),
        job_(job),
        scope_(scope_of(options, job)),
        narrator_{options.quiet},
        outputs_(options, job.checkpoint, !(job.checkpoint && job.scope.samples)),
        device_(device_to_start(options, job)),
        opened_(open()),
        fingerprint_(job_.checkpoint || recruit ? fingerprint_of(opened_, options.scene, scope_) : Fingerprint()),
        renderer_(job.devices.empty() ? Renderer(device_.settle(narrator_), options.resources)
                                      : renderer_for(job.devices, options.resources)) {
    if (recruit) recruit(renderer_, fingerprint_);
  }

  ExitStatus run() {
    const UpdateReport update = start();
    try {
      trace();
      return finish(update);
    } catch (const DeviceError&) {
      if (has_backup_) rescue(update);
      throw;
    }
  }

 private:
  OpenedScene open() const {
    OpenedScene opened = open_scene(options_.scene, narrator_);
    outputs_.check_against(opened);
    if (const uint64_t count = opened.summary.empty_triangles; count > 0)
      narrator_.say(fmt::format("Dropped {} with no area", format_count(count, "triangle")));
    return opened;
  }

  bool wants_facts() const { return !options_.layers.empty() || job_.denoiser || had_facts_; }

  UpdateReport start() {
    std::optional<Checkpoint> earlier;
    if (job_.checkpoint && exists(*job_.checkpoint)) {
      earlier = read_checkpoint(*job_.checkpoint);
      if (const auto mismatch = find_mismatch(earlier->fingerprint, fingerprint_))
        throw InputError(
            fmt::format("{}: the checkpoint is of another render: {}", job_.checkpoint->string(), *mismatch));
      note_release_of(*earlier, *job_.checkpoint);
      had_facts_ = !earlier->facts.empty();
    }
    const UpdateReport update = renderer_.update(opened_.scene, scope_);
    try {
      if (earlier) renderer_.resume(std::move(earlier->saved));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", job_.checkpoint.value().string(), error.what()));
    }
    has_backup_ = earlier.has_value();
    narrator_.say(describe_render(options_.scene, opened_.scene, renderer_));
    if (earlier)
      narrator_.say(fmt::format("Continuing from the {} spp in {}", renderer_.progress().complete_spp,
                                job_.checkpoint->string()));
    return update;
  }

  void trace() {
    std::optional<ProgressDisplay> display;
    if (!options_.quiet) display.emplace(renderer_.progress().samples);
    Stopwatch since_saving;
    renderer_.render([&](const Progress& progress) {
      if (progress.samples > 0) stop_signals::defer_first();
      warn_of_losses();
      if (display) display->show(progress);
      if (stop_signals::pending() || progress.is_complete() || is_out_of_time(progress)) return false;
      if (since_saving.seconds() >= job_.checkpoint_seconds) {
        job_.checkpoint ? save_sums(*job_.checkpoint) : static_cast<void>(renderer_.save());
        has_backup_ = true;
        since_saving = {};
      }
      return true;
    });
  }

  /// With nothing to continue from, a picture needs at least one sample in every pixel.
  bool is_out_of_time(const Progress& progress) const {
    return job_.time_limit && stopwatch_.seconds() >= *job_.time_limit &&
           (job_.checkpoint || progress.complete_spp > 0);
  }

  void warn_of_losses() {
    for (const std::string& loss : renderer_.take_losses()) print_warning("going on without " + loss);
  }

  ImageMetadata metadata(bool with_names) const {
    ImageMetadata metadata = metadata_of(renderer_.progress(), opened_.scene.settings);
    metadata.merge(describe_view(opened_, scope_));
    if (with_names) metadata.merge(describe_ids(opened_.scene));
    return metadata;
  }

  void save_sums(const std::filesystem::path& path) {
    Checkpoint checkpoint{.saved = renderer_.save(),
                          .fingerprint = fingerprint_,
                          .metadata = metadata(wants_facts()),
                          .has_alpha = opened_.scene.settings.transparent};
    checkpoint.metadata.merge(describe_display(opened_.scene.display));
    checkpoint.metadata["twinray:wanted_spp"] = std::to_string(opened_.scene.settings.spp);
    if (wants_facts()) checkpoint.facts = renderer_.facts();
    write_checkpoint(path, checkpoint);
  }

  /// Gives the names of the files.
  std::string save(const Outcome& outcome, bool is_partial) {
    const auto has = [&](Layer layer) { return std::ranges::count(options_.layers, layer) > 0; };
    Outputs::Manner manner{opened_.scene.display, metadata(has(Layer::object_id) || has(Layer::material_id)),
                           is_partial};
    if (scope_.samples) manner.write_exr = [this](const std::filesystem::path& path) { save_sums(path); };
    std::vector<std::filesystem::path> paths = outputs_.save_images(outcome, manner);
    outputs_.save_stats(outcome, opened_.seconds, stopwatch_.seconds());
    if (job_.checkpoint) paths.push_back(*job_.checkpoint);
    return list_of(paths);
  }

  Outcome develop(const UpdateReport& update) {
    // The sums go first: they are what cannot be made again in a moment.
    if (job_.checkpoint) save_sums(*job_.checkpoint);
    Outcome outcome =
        outcome_of(renderer_, job_.denoiser == Denoiser::builtin ? renderer_.denoised() : renderer_.image(), update);
    if (!options_.layers.empty() || job_.denoiser == Denoiser::oidn) outcome.facts = renderer_.facts();
    if (job_.denoiser == Denoiser::oidn) outcome.image = denoised_by_oidn(std::move(outcome.image), outcome.facts);
    return outcome;
  }

  ExitStatus finish(const UpdateReport& update) {
    Outcome outcome = develop(update);
    while (!outcome.progress.is_complete() && !stop_signals::pending() && !is_out_of_time(outcome.progress)) {
      trace();  // A device failed as it handed in its samples.
      outcome = develop(update);
    }
    warn_of_losses();
    const Progress& progress = outcome.progress;
    warn_of_faulty_samples(progress, &options_.scene);
    const bool was_stopped = !progress.is_complete() && stop_signals::pending();
    const std::string saved = save(outcome, was_stopped);
    const uint32_t wanted = scope_.samples ? scope_.samples->size() : opened_.scene.settings.spp;
    if (was_stopped) {
      print_warning(
          fmt::format("stopped at {} of {} spp; the partial image is in {}", progress.complete_spp, wanted, saved));
    } else {
      if (!progress.is_complete())
        narrator_.say(fmt::format("Reached the time limit at {} of {} spp", progress.complete_spp, wanted));
      narrator_.say(fmt::format("Wrote {} in {} ({} rendering, at {})", saved, format_duration(stopwatch_.seconds()),
                                format_duration(progress.seconds),
                                format_ray_rate(static_cast<double>(progress.rays), progress.seconds)));
    }
    return stop_signals::pending().value_or(ExitStatus::done);
  }

  void rescue(const UpdateReport& update) {
    const Outcome outcome = develop(update);
    print_warning(fmt::format("the device failed; the {} spp that it had handed in are in {}",
                              outcome.progress.complete_spp, save(outcome, true)));
  }

  Stopwatch stopwatch_;
  const RenderOptions& options_;
  const JobOptions& job_;
  Scope scope_;
  Narrator narrator_;
  Outputs outputs_;
  DeviceChoice device_;
  OpenedScene opened_;
  Fingerprint fingerprint_;
  Renderer renderer_;
  bool has_backup_ = false;
  bool had_facts_ = false;  ///< The checkpoint had, and keeps them.
};

}  // namespace

Scope scope_of(const RenderOptions& options, const JobOptions& job) {
  Scope scope = job.scope;
  scope.keeps_variance = job.checkpoint || scope.samples || job.denoiser || !options.layers.empty();
  return scope;
}

ExitStatus run_job(RenderOptions options, JobOptions job, const Recruiter& recruit) {
  if (job.denoiser == Denoiser::oidn) require_oidn();
  if (job.scope.samples && !job.checkpoint) {
    // The part is its own checkpoint, so that a job which is stopped and started again loses nothing.
    const auto part = std::ranges::find_if(options.images, is_whole_exr);
    if (part == options.images.end()) {
      print_warning("there will be nothing to merge: --samples saves its sums in an .exr output or a --checkpoint");
    } else {
      job.checkpoint = *part;
      options.images.erase(part);
    }
  }
  return Job(options, job, recruit).run();
}

void note_release_of(const Checkpoint& checkpoint, const std::filesystem::path& path) {
  const auto software = checkpoint.metadata.find("software");
  if (software != checkpoint.metadata.end() && software->second == "Twinray " TWINRAY_VERSION) return;
  print_warning(fmt::format("{} is from another release, so the bits may differ from those of an unbroken render",
                            path.string()));
}

}  // namespace twinray::cli
