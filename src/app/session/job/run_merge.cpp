#include <fmt/format.h>

#include <algorithm>

#include "app/session/job/checkpoint_file.h"
#include "app/session/job/merge.h"
#include "app/session/job/render_job.h"
#include "app/session/job/run_job.h"
#include "app/session/output/metadata.h"
#include "app/session/output/outputs.h"
#include "app/session/renderer/aovs.h"
#include "app/session/setup/console.h"
#include "app/session/setup/open_scene.h"
#include "base/error.h"
#include "base/stopwatch.h"

namespace twinray {
namespace {

/// Returns what the scene asked to have written, as far as the parts have the AOVs for it.
Output available_output(const Checkpoint& sum) {
  Output output = output_from(sum.metadata);
  output.denoise = output.denoise && !sum.aovs.empty();
  std::erase_if(output.passes, [&](Aov aov) { return sum.aovs.empty() || !sum.aovs.has(slice_of(aov)); });
  return output;
}

}  // namespace

ExitStatus run_merge(std::span<const std::filesystem::path> parts, RenderOptions options, JobOptions job) {
  const Stopwatch stopwatch;
  if (options.images.empty() && !job.checkpoint) throw InputError("merge needs -o FILE");
  require_denoiser(job.denoiser);
  Outputs outputs(options, job.checkpoint, false);
  std::optional<CheckpointLock> lock;
  if (job.checkpoint) lock.emplace(*job.checkpoint);
  MergedCheckpoint merged = merge_checkpoints(parts);
  std::ranges::for_each(merged.warnings, print_warning);
  if (options.aovs == data_aovs() && !merged.sum.aovs.empty())  // Each release has had more of them.
    std::erase_if(options.aovs, [&](Aov aov) { return !merged.sum.aovs.has(slice_of(aov)); });
  adopt_output(available_output(merged.sum), options, job);
  outputs = Outputs(options, job.checkpoint, false);
  const kernel::FilmShape& shape = merged.sum.saved.film.shape;
  outputs.check_against(parts, shape.width, shape.height);
  if (!options.aovs.empty() || job.denoiser) merged.require_aovs(options.aovs);
  if (job.checkpoint && would_lose_samples(*job.checkpoint, merged.sum.view())) {
    throw InputError(job.checkpoint->string() +
                     ": the checkpoint holds samples that the parts do not; continue it with render, or give "
                     "--checkpoint another file");
  }

  const bool is_whole = merged.missing.empty();
  const bool is_refused = !is_whole && !job.checkpoint;
  if (!is_whole && !is_refused) print_warning(merged.describe_missing());
  std::optional<OutputError> checkpoint_failure;  // It is thrown later, since the images may be on another disk.
  try {
    if (job.checkpoint) write_checkpoint(*job.checkpoint, merged.sum.view());
  } catch (const OutputError& error) {
    checkpoint_failure = error;
  }

  RenderResult result{.image = merged.image(job.denoiser), .progress = merged.progress, .device = Device::cpu};
  result.aovs = merged.sum.aovs;
  if (job.denoiser) result.noisy = merged.image(std::nullopt);
  Display display = display_from(merged.sum.metadata);
  apply_display(options.scene, display);
  ImageEncoding encoding = encoding_from(merged.sum.metadata);
  apply_encoding(options.scene, encoding);
  check_encoding(encoding, options.aovs);
  std::vector<std::filesystem::path> paths =
      outputs.save_images(result, {.display = display,
                                   .encoding = encoding,
                                   .metadata = merged.image_metadata(display, encoding, options.aovs, job.denoiser),
                                   .is_partial = is_refused,
                                   .crop = crop_window_of(shape, merged.sum.fingerprint)});
  outputs.save_stats(result, 0, stopwatch.seconds());
  if (checkpoint_failure) throw OutputError(*checkpoint_failure);
  if (is_refused) {
    throw InputError(fmt::format("{}. What there is went to {}; --checkpoint FILE takes the sum so far",
                                 merged.describe_missing(), list_of(paths)));
  }
  if (is_whole) outputs.remove_partial_images();
  if (job.checkpoint) paths.push_back(*job.checkpoint);
  Reporter{options.quiet}.say(fmt::format("Wrote {} with {} spp", list_of(paths), merged.progress.complete_spp));
  return ExitStatus::done;
}

}  // namespace twinray
