#include <twinray/checkpoint.h>

#include "app/library/checkpoint_target.h"
#include "app/library/passes.h"
#include "app/library/state.h"
#include "app/session/job/merge.h"
#include "app/session/output/metadata.h"
#include "base/image/identity.h"

namespace twinray::v1 {

struct Checkpoint::State {
  void require_aovs_if(bool are_needed) const {
    if (are_needed && merged.sum.aovs.empty())
      throw InputError("only color can be read, as none of the checkpoints was saved with passes");
  }

  twinray::Image color(const PassChoice& pass) const {
    require_aovs_if(pass.aov || pass.denoiser);
    if (pass.aov) merged.require_aovs({&*pass.aov, 1});
    return merged.image(pass.denoiser);
  }

  MergedCheckpoint merged;
  Display display;
};

Checkpoint::Checkpoint(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Checkpoint Checkpoint::load(const std::filesystem::path& path) {
  check_processor();
  return merge({path}, {.allow_partial = true});
}

Checkpoint Checkpoint::merge(const std::vector<std::filesystem::path>& paths, const MergeOptions& options) {
  check_processor();
  return with_public_errors([&] {
    MergedCheckpoint merged = merge_checkpoints(paths);
    if (!merged.missing.empty() && !options.allow_partial)
      throw InputError(merged.describe_missing() + ". allow_partial accepts the sum so far");
    const Display display =
        with_overrides(display_from(merged.sum.metadata), options.exposure, options.tone_curve, options.gamma);
    return Checkpoint(std::make_shared<const State>(State{std::move(merged), display}));
  });
}

Crop Checkpoint::crop() const {
  const kernel::FilmShape& shape = state_->merged.sum.saved.film.shape;
  return {shape.x, shape.y, shape.width, shape.height};
}

uint32_t Checkpoint::spp() const { return state_->merged.progress.complete_spp; }
uint32_t Checkpoint::wanted_spp() const { return state_->merged.wanted_spp; }
std::vector<std::string> Checkpoint::warnings() const { return state_->merged.warnings; }

std::optional<SampleRange> Checkpoint::first_missing() const {
  const std::vector<Interval>& missing = state_->merged.missing;
  return missing.empty() ? std::nullopt : std::optional(SampleRange{missing.front().begin, missing.front().end});
}

Image Checkpoint::read(Pass pass, Denoiser denoiser) const {
  return with_public_errors([&] {
    const PassChoice choice(pass, denoiser);
    return copy_of(choice, state_->color(choice), state_->merged.sum.aovs, state_->merged.sum.saved.film.shape.layers);
  });
}

Picture Checkpoint::picture(Pass pass, Denoiser denoiser) const {
  return with_public_errors([&] {
    const PassChoice choice(pass, denoiser);
    choice.require_color();
    return to_picture(state_->color(choice), state_->display);
  });
}

void Checkpoint::save(const std::filesystem::path& path, Pass pass, const std::vector<Pass>& layers,
                      Denoiser denoiser) const {
  with_public_errors([&] {
    const ImageFileRequest request(path, pass, layers, denoiser);
    state_->require_aovs_if(!request.layers.empty());
    const MergedCheckpoint& merged = state_->merged;
    if (!request.layers.empty()) merged.require_aovs(request.layers);
    const ImageEncoding encoding = encoding_from(merged.sum.metadata);
    request.write(state_->color(request.pass),
                  request.pass.denoiser ? std::optional(merged.image(std::nullopt)) : std::nullopt, merged.sum.aovs,
                  state_->display, encoding,
                  merged.image_metadata(state_->display, encoding, request.aovs(), request.pass.denoiser),
                  crop_window_of(merged.sum.saved.film.shape, merged.sum.fingerprint));
  });
}

std::string Checkpoint::image_hash() const { return twinray::image_hash(state_->merged.image(std::nullopt)); }

void Checkpoint::save_checkpoint(const std::filesystem::path& path, bool overwrite) const {
  with_public_errors([&] {
    const CheckpointView sum = state_->merged.sum.view();
    CheckpointTarget target(path);
    if (!overwrite && would_lose_samples(path, sum)) target.refuse_loss();
    target.save([&] { write_checkpoint(path, sum); });
  });
}

}  // namespace twinray::v1
