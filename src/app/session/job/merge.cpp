#include "app/session/job/merge.h"

#include <fmt/ranges.h>

#include "app/session/job/checkpoint_file.h"
#include "app/session/job/fingerprint.h"
#include "app/session/output/metadata.h"
#include "app/session/renderer/aov_cache.h"
#include "app/session/renderer/aovs.h"
#include "base/error.h"
#include "scene/io/common/parse_number.h"

namespace twinray {
namespace {

uint32_t wanted_spp_of(const Checkpoint& checkpoint) {
  const auto text = checkpoint.metadata.find("twinray:wanted_spp");
  return text == checkpoint.metadata.end() ? 0 : io::parse_number<uint32_t>(text->second).value_or(0);
}

bool is_output_setting(const ImageMetadata::value_type& entry) { return entry.first.starts_with("twinray:display."); }

/// Gives the sum any attribute that only the part has, such as the names of ids. It keeps its own display settings.
/// Returns whether the part's were the same.
bool add_metadata(ImageMetadata& sum, ImageMetadata part) {
  const bool agrees = display_from(sum) == display_from(part) && encoding_from(sum) == encoding_from(part);
  std::erase_if(part, is_output_setting);
  sum.merge(part);
  return agrees;
}

std::vector<Interval> missing_samples(const SampleCoverage& traced, uint32_t spp) {
  std::vector<Interval> missing;
  for (uint32_t from = 0; from < spp; from = missing.back().end) {
    const WorkTile gap = traced.next({from, spp}, ~uint64_t{0}, ~uint64_t{0});
    if (gap.size() == 0) break;
    if (missing.empty() || gap.first_sample > from) missing.push_back({gap.first_sample, gap.first_sample});
    missing.back().end += gap.sample_count;
  }
  return missing;
}

Checkpoint add_up(std::span<const std::filesystem::path> paths, std::vector<std::string>& warnings) {
  std::optional<Checkpoint> sum;
  uint32_t aov_samples = 0;  // The most samples that any part's AOVs were made from.
  bool have_same_display = true;
  const auto rank_of = [](const Checkpoint& each) {
    return std::pair(wanted_spp_of(each), each.saved.coverage.traced.end());
  };
  std::pair<uint32_t, uint32_t> best_rank;
  for (const std::filesystem::path& path : paths) {
    Checkpoint part = read_checkpoint(path);
    if (const auto warning = find_release_warning(part, path)) warnings.push_back(*warning);
    const uint32_t before = aov_samples;
    if (!part.aovs.empty()) aov_samples = max(before, samples_for_mattes(wanted_spp_of(part)));
    const bool leads = rank_of(part) > best_rank;
    if (leads) best_rank = rank_of(part);
    if (!sum) {
      sum = std::move(part);
      continue;
    }
    if (aov_samples > before) std::swap(part.aovs, sum->aovs);
    if (leads) std::swap(part.metadata, sum->metadata);
    have_same_display = add_metadata(sum->metadata, part.metadata) && have_same_display;
    with_error_context(path.string(), [&] { sum->add(part); });
  }
  if (!sum) throw InputError("there are no checkpoints to merge");
  if (!have_same_display)
    warnings.emplace_back(
        "the parts differ in their display or encoding settings, so those of the last samples are taken");
  const uint32_t spp = wanted_spp_of(*sum);
  if (aov_samples > 0 && aov_samples < (mattes_in(*sum).empty() ? samples_for_aovs(spp) : samples_for_mattes(spp))) {
    warnings.push_back(
        fmt::format("the passes are those of a render of {} spp, and so differ from an unbroken one's", aov_samples));
  }
  return *std::move(sum);
}

}  // namespace

MergedCheckpoint merge_checkpoints(std::span<const std::filesystem::path> paths) {
  MergedCheckpoint merged;
  merged.sum = add_up(paths, merged.warnings);
  const FilmCoverage& coverage = merged.sum.saved.coverage;
  const SampleCoverage& traced = coverage.traced;
  merged.wanted_spp = max(wanted_spp_of(merged.sum), traced.end());
  merged.progress = {.complete_spp = traced.pixels() > 0 ? traced.complete_spp() : merged.wanted_spp,
                     .samples = coverage.samples(),
                     .total_samples = coverage.converged_samples + uint64_t{traced.pixels()} * merged.wanted_spp};
  merged.missing = missing_samples(traced, merged.wanted_spp);

  ImageMetadata& metadata = merged.sum.metadata;
  metadata["twinray:spp"] = std::to_string(merged.progress.complete_spp);
  metadata["twinray:partial"] = merged.progress.is_complete() ? "false" : "true";
  metadata.erase("twinray:render");
  return merged;
}

std::string MergedCheckpoint::describe_missing() const {
  std::vector<std::string> ranges(missing.size());
  std::ranges::transform(missing, ranges.begin(),
                         [](Interval gap) { return fmt::format("{}:{}", gap.begin, gap.end); });
  return fmt::format("the files hold {} of {} spp; the samples missing are {}", progress.complete_spp, wanted_spp,
                     fmt::join(ranges, ", "));
}

void MergedCheckpoint::require_aovs(std::span<const Aov> aovs) const {
  if (sum.aovs.empty())
    throw InputError("none of these files has passes; render one of them with --passes or --denoise");
  for (const Aov aov : aovs) {
    if (sum.aovs.has(slice_of(aov))) continue;
    if (aov > Aov::class_id)
      throw InputError(fmt::format("these samples were rendered without the pass {}", name_of(aov)));
    throw InputError(fmt::format("the samples are from a release that had no pass {}", name_of(aov)));
  }
}

Image MergedCheckpoint::image(std::optional<Denoiser> denoiser) const {
  if (denoiser) require_aovs();
  return resolve_image(sum.saved.film, sum.has_alpha, sum.aovs, denoiser);
}

ImageMetadata MergedCheckpoint::image_metadata(const Display& display, const ImageEncoding& encoding,
                                               std::span<const Aov> aovs, std::optional<Denoiser> denoiser) const {
  ImageMetadata metadata = sum.metadata;
  metadata["twinray:exposure"] = fmt::to_string(display.exposure);
  metadata["twinray:render"] =
      hash_of_render(sum.fingerprint, {wanted_spp, std::nullopt, display, aovs, denoiser, std::nullopt, encoding});
  std::erase_if(metadata,
                [](const auto& entry) { return is_output_setting(entry) || entry.first == "twinray:wanted_spp"; });
  if (!has_named_ids(aovs)) metadata.erase("twinray:names");
  return metadata;
}

}  // namespace twinray
