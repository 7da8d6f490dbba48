#pragma once

#include "app/session/job/options.h"
#include "app/session/output/checkpoint.h"
#include "app/session/setup/open_scene.h"

// What files say about the render that they hold.

namespace twinray {

Fingerprint fingerprint_of(const OpenedScene& opened, const SceneOptions& options, const RenderRegion& region);

/// All that an image's files follow from, beyond the fingerprint.
struct OutputSettings {
  uint32_t spp;
  std::optional<Interval> samples;
  Display display;
  std::span<const Aov> aovs;
  std::optional<Denoiser> denoiser;
};

/// What an image stores as twinray:render, by which a later run knows whether the file is its own.
std::string hash_of_render(const Fingerprint& fingerprint, const OutputSettings& finish);

/// For a checkpoint, from which pictures may be made with no scene.
ImageMetadata describe_display(const Display& display);
Display display_from(const ImageMetadata& metadata);

/// Warns if a checkpoint is from another release.
void note_release_of(const Checkpoint& checkpoint, const std::filesystem::path& path);

}  // namespace twinray
