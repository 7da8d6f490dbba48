#include <fmt/format.h>

#include "app/session/job/checkpoint_file.h"
#include "app/session/job/fingerprint.h"
#include "app/session/job/run_job.h"
#include "app/session/output/outputs.h"
#include "app/session/renderer/oidn.h"
#include "app/session/setup/console.h"
#include "app/session/setup/open_scene.h"
#include "base/error.h"
#include "base/stopwatch.h"
#include "render/cpu/film_resolver.h"
#include "scene/io/common/parse_number.h"

namespace twinray {
namespace {

uint32_t wanted_spp_of(const Checkpoint& checkpoint) {
  const auto text = checkpoint.metadata.find("twinray:wanted_spp");
  return text == checkpoint.metadata.end() ? 0 : io::parse_number<uint32_t>(text->second).value_or(0);
}

/// With the metadata of the part that wanted most samples. One part at a time is in memory beside the sum.
Checkpoint add_up(std::span<const std::filesystem::path> paths) {
  std::optional<Checkpoint> total;
  uint32_t samples_of_facts = 0;
  for (const std::filesystem::path& path : paths) {
    Checkpoint part = read_checkpoint(path);
    note_release_of(part, path);
    const uint32_t before = samples_of_facts;
    if (!part.aov_pixels.empty()) samples_of_facts = max(before, samples_for_aovs(wanted_spp_of(part)));
    if (!total) {
      total = std::move(part);
      continue;
    }
    if (samples_of_facts > before) total->aov_pixels.clear();
    if (wanted_spp_of(part) > wanted_spp_of(*total)) std::swap(part.metadata, total->metadata);
    total->metadata.merge(part.metadata);
    blame(path.string(), [&] { total->add(part); });
  }
  if (samples_of_facts > 0 && samples_of_facts < samples_for_aovs(wanted_spp_of(total.value()))) {
    print_warning(fmt::format("the passes are those of a render of {} spp, and so differ from an unbroken one's",
                              samples_of_facts));
  }
  return std::move(total).value();
}

}  // namespace

ExitStatus run_merge(std::span<const std::filesystem::path> parts, const RenderOptions& options,
                     const JobOptions& job) {
  const Stopwatch stopwatch;
  if (options.images.empty() && !job.checkpoint) throw InputError("merge needs -o FILE");
  if (job.denoiser == Denoiser::oidn) require_oidn();
  const Outputs outputs(options, job.checkpoint, false);
  std::optional<CheckpointLock> lock;
  if (job.checkpoint) lock.emplace(*job.checkpoint);
  Checkpoint total = add_up(parts);
  const auto& [film, coverage] = total.saved;
  outputs.check_against(parts, film.shape.width, film.shape.height);
  if ((!options.aovs.empty() || job.denoiser) && total.aov_pixels.empty())
    throw InputError("none of these files has passes; render one of them with --passes or --denoise");

  const Interval wanted{0, max(wanted_spp_of(total), coverage.traced.end())};
  const WorkTile gap = coverage.traced.next(wanted, ~uint64_t{0}, ~uint64_t{0});
  const Progress progress{
      .complete_spp = coverage.traced.pixels() > 0 ? coverage.traced.complete_spp() : wanted.end,
      .samples = coverage.samples(),
      .total_samples = coverage.converged_samples + uint64_t{coverage.traced.pixels()} * wanted.end};
  const std::string shortfall =
      fmt::format("the files hold {} of {} spp; the first samples missing are {}:{}", progress.complete_spp, wanted.end,
                  gap.first_sample, gap.first_sample + gap.sample_count);
  const bool is_refused = gap.size() > 0 && !job.checkpoint;
  if (gap.size() > 0 && !is_refused) print_warning(shortfall);
  total.metadata["twinray:spp"] = std::to_string(progress.complete_spp);
  total.metadata["twinray:partial"] = progress.is_complete() ? "false" : "true";
  total.metadata.erase("twinray:render");
  std::optional<OutputError> checkpoint_failure;  // The images may be on another disk.
  try {
    if (job.checkpoint) write_checkpoint(*job.checkpoint, total.view());
  } catch (const OutputError& error) {
    checkpoint_failure = error;
  }

  RenderResult outcome{.image = film.image(total.has_alpha),
                       .progress = progress,
                       .device = Device::cpu,
                       .aov_pixels = std::move(total.aov_pixels)};
  if (job.denoiser == Denoiser::builtin) denoise(film, outcome.aov_pixels, outcome.image.pixels());
  if (job.denoiser == Denoiser::oidn) outcome.image = denoised_by_oidn(std::move(outcome.image), outcome.aov_pixels);

  Outputs::Manner manner{.display = display_from(total.metadata),
                         .metadata = total.metadata,
                         .is_partial = is_refused,
                         .crop = crop_window_of(film.shape, total.fingerprint)};
  apply_display(options.scene, manner.display);
  manner.metadata["twinray:exposure"] = fmt::to_string(manner.display.exposure);
  manner.metadata["twinray:render"] =
      hash_of_render(total.fingerprint, {wanted.end, std::nullopt, manner.display, options.aovs, job.denoiser});
  std::erase_if(manner.metadata, [](const auto& entry) {
    return entry.first.starts_with("twinray:display.") || entry.first == "twinray:wanted_spp";
  });
  std::vector<std::filesystem::path> paths = outputs.save_images(outcome, manner);
  outputs.save_stats(outcome, 0, stopwatch.seconds());
  if (checkpoint_failure) throw OutputError(*checkpoint_failure);
  if (is_refused) {
    throw InputError(
        fmt::format("{}. What there is went to {}; --checkpoint FILE takes the sum so far", shortfall, list_of(paths)));
  }
  if (gap.size() == 0) outputs.remove_partial_images();
  if (job.checkpoint) paths.push_back(*job.checkpoint);
  Reporter{options.quiet}.say(fmt::format("Wrote {} with {} spp", list_of(paths), progress.complete_spp));
  return ExitStatus::done;
}

}  // namespace twinray
