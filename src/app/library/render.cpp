// The Renderer's loop, and its checkpoints.

#include <utility>

#include "app/library/checkpoint_target.h"
#include "app/library/renderer_state.h"
#include "base/stopwatch.h"

namespace twinray::v1 {
namespace {

const SceneIdentity& identity_of(Renderer::State& state) {
  const twinray::Scene& scene = state.require_scene();
  if (!state.identity) state.identity = identify_by_contents(scene, state.renderer);
  return *state.identity;
}

Fingerprint fingerprint_in(Renderer::State& state) {
  return fingerprint_of(identity_of(state), state.scene.settings, state.region);
}

void resume_from(Renderer::State& state, twinray::Checkpoint checkpoint, const std::filesystem::path& path) {
  // The file decides the layers. If it lacks any that the scene asks for, resume() says so.
  const kernel::LightPasses passes = checkpoint.saved.film.shape.layers.passes;
  state.replace_film(passes | light_passes_for(state.scene.output.passes), [&] {
    with_error_context(path.string(), [&] { state.renderer.resume(std::move(checkpoint.saved)); });
  });
  state.requested_passes = state.requested_passes | passes;
  if (const auto warning = find_release_warning(checkpoint, path)) state.warn_once(*warning);
}

/// Saves a renderer's samples to one file, any number of times, and never over samples that the renderer lacks. The
/// caller holds the renderer's mutex during each call.
class CheckpointWriter {
 public:
  CheckpointWriter(const std::filesystem::path& path, const CheckpointOptions& options)
      : target_(path), options_(options) {}

  /// Continues from the file, if it exists and has samples that the renderer lacks.
  void resume(Renderer::State& state) {
    if (auto earlier = read(state)) {
      const SavedFilmView own = state.renderer.save();
      if (!contains_samples(own, earlier->view().saved)) {
        if (!contains_samples(earlier->view().saved, own)) target_.refuse_loss();
        resume_from(state, *std::move(earlier), target_.path());
      }
    }
    checked_generation_ = state.film_generation;
    saves_sums_first_ = state.renderer.device() == twinray::Device::cpu;
  }

  void save(Renderer::State& state) {
    const Fingerprint fingerprint = fingerprint_in(state);
    if (!options_.overwrite && checked_generation_ != state.film_generation) {
      const auto earlier = read(state);
      if (earlier && !contains_samples(state.renderer.save(), earlier->view().saved)) target_.refuse_loss();
      checked_generation_ = state.film_generation;
    }
    for (const Aov matte : mattes_among(state.scene.output.passes)) mattes_.insert(matte);
    const auto write = [&](bool with_aovs) {
      target_.save(
          [&] { save_checkpoint(target_.path(), state.renderer, {state.scene, fingerprint, {}, mattes_}, with_aovs); });
    };
    if (std::exchange(saves_sums_first_, false)) write(false);
    write(options_.passes);
  }

 private:
  std::optional<twinray::Checkpoint> read(Renderer::State& state) {
    std::optional earlier = target_.read(fingerprint_in(state), identity_of(state).corrections);
    if (earlier && !earlier->aovs.empty()) options_.passes = true;
    if (earlier) mattes_.merge(mattes_in(*earlier));
    return earlier;
  }

  CheckpointTarget target_;
  CheckpointOptions options_;
  std::set<Aov> mattes_;
  std::optional<uint64_t> checked_generation_;  ///< The film of this generation has all of the file's samples.

  /// Computing the AOVs for the first time can take a CPU longer than a job that is being stopped has left.
  bool saves_sums_first_ = false;
};

twinray::Progress take_step(Renderer::State& state) {
  state.require_scene();
  try {
    state.renderer.advance();
  } catch (const SampleError&) {
    ++state.film_generation;
    state.renderer.restart();  // The film holds part of a work tile, which no checkpoint could describe.
    throw;
  } catch (const twinray::DeviceError&) {
    ++state.film_generation;  // The film has gone back to its last copy on the host, if there is one.
    throw;
  }
  return state.renderer.progress();
}

/// Keeps the samples so far safe. A failure to write is only a warning, since the next attempt may succeed.
void back_up(Renderer::State& state, std::optional<CheckpointWriter>& checkpoint) {
  state.require_scene();
  try {
    checkpoint ? checkpoint->save(state) : static_cast<void>(state.renderer.save());
  } catch (const twinray::OutputError& error) {
    state.warn_once(std::string(error.what()) + "; it will be tried again");
  }
}

/// Whether the image is complete once every device has handed over its samples, which one may fail to do.
bool gather(Renderer::State& state) {
  state.require_scene();
  if (state.devices.size() > 1) state.renderer.save();
  return state.renderer.progress().is_complete();
}

}  // namespace

bool Renderer::render(const std::function<bool(double)>& keep_going) { return render(RenderOptions(), keep_going); }

bool Renderer::render(const RenderOptions& options, const std::function<bool(double)>& keep_going) {
  if (!(options.checkpoint_interval >= 0)) throw InputError("the checkpoint interval must be at least 0 seconds");
  if (!(options.time_limit.value_or(0) >= 0)) throw InputError("the time limit must be at least 0 seconds");
  const Stopwatch stopwatch;
  std::optional<CheckpointWriter> checkpoint;
  with_lock(state_, [&](State& state) {
    state.require_scene();
    if (options.checkpoint) checkpoint.emplace(*options.checkpoint, CheckpointOptions()).resume(state);
  });
  const auto save = [&](State& state) {
    if (checkpoint) checkpoint->save(state);
  };

  // The mutex is free between the steps, for the callback and for other threads.
  bool is_complete = false;
  try {
    Stopwatch since_saving;
    for (bool goes_on = true; goes_on && !is_complete;) {
      const twinray::Progress now = with_lock(state_, take_step);
      goes_on = !keep_going || keep_going(static_cast<double>(now.samples) / static_cast<double>(now.total_samples));
      // A checkpoint does not hold the path guide, so a job that stopped while training would never get further.
      const bool may_stop = !now.is_training && (checkpoint || now.complete_spp > 0);
      if (may_stop && options.time_limit && stopwatch.seconds() >= *options.time_limit) goes_on = false;
      is_complete = with_lock(state_, [&](State& state) {
        if (state.renderer.progress().is_complete()) return gather(state);
        if (goes_on && since_saving.seconds() >= options.checkpoint_interval) {
          back_up(state, checkpoint);
          since_saving = {};
        }
        return false;
      });
    }
  } catch (...) {
    // The first error is the one to report. If saving fails too, the renderer or the last save still has the samples.
    try {
      if (progress().samples > 0) with_lock(state_, save);
    } catch (const Error& error) {
      with_lock(state_, [&](State& state) { state.warn_once(error.what()); });
    }
    throw;
  }
  with_lock(state_, save);
  return is_complete;
}

void Renderer::restart() {
  with_lock(state_, [](State& state) {
    state.require_scene();
    ++state.film_generation;
    state.renderer.restart();
  });
}

void Renderer::save_checkpoint(const std::filesystem::path& path, const CheckpointOptions& options) {
  with_lock(state_, [&](State& state) {
    state.require_scene();
    CheckpointWriter(path, options).save(state);
  });
}

void Renderer::load_checkpoint(const std::filesystem::path& path) {
  with_lock(state_, [&](State& state) {
    resume_from(state, read_checkpoint_of(path, fingerprint_in(state), identity_of(state).corrections), path);
  });
}

}  // namespace twinray::v1
