#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/session/output/checkpoint.h"
#include "app/session/renderer/aovs.h"
#include "app/session/renderer/denoiser.h"

namespace twinray {

/// The sum of some checkpoints of one render.
struct MergedCheckpoint {
  /// It has the metadata of the part that wanted the most samples, or of such parts the one with the last samples,
  /// brought up to date.
  Checkpoint sum;
  Progress progress;
  uint32_t wanted_spp = 0;
  std::vector<Interval> missing;  ///< The samples that some pixel lacks, in ascending order.
  std::vector<std::string> warnings;

  /// Says how many samples there are, and which are missing. Some must be.
  std::string describe_missing() const;

  /// Throws InputError unless the parts had AOVs, and these among them.
  void require_aovs(std::span<const Aov> aovs = {}) const;

  /// Returns the image, denoised if a denoiser is given.
  Image image(std::optional<Denoiser> denoiser) const;

  /// Returns the attributes for an image file that is made from the sum.
  ImageMetadata image_metadata(const Display& display, const ImageEncoding& encoding, std::span<const Aov> aovs,
                               std::optional<Denoiser> denoiser) const;
};

/// Adds up one or more checkpoints, with one at a time in memory beside the sum. Throws InputError, naming the file, if
/// one cannot be read, is of another render, or has samples that an earlier one has.
MergedCheckpoint merge_checkpoints(std::span<const std::filesystem::path> paths);

}  // namespace twinray
