#pragma once

#include "app/api/checkpoint.h"
#include "app/cli/common/open_scene.h"
#include "app/cli/job/options.h"

// What files say about the render that they hold.

namespace twinray::cli {

Fingerprint fingerprint_of(const OpenedScene& opened, const SceneOptions& options, const Scope& scope);

/// All that an image's files follow from, beyond the fingerprint.
struct Finish {
  uint32_t spp;
  std::optional<Interval> samples;
  Display display;
  std::span<const Layer> layers;
  std::optional<Denoiser> denoiser;
};

/// What an image stores as twinray:render, by which a later run knows whether the file is its own.
std::string hash_of_render(const Fingerprint& fingerprint, const Finish& finish);

/// For a checkpoint, from which pictures may be made with no scene.
ImageMetadata describe_display(const Display& display);
Display display_from(const ImageMetadata& metadata);

/// Warns if a checkpoint is from another release.
void note_release_of(const Checkpoint& checkpoint, const std::filesystem::path& path);

}  // namespace twinray::cli
