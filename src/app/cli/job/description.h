#pragma once

#include "app/api/checkpoint.h"
#include "app/cli/common/open_scene.h"

// What files say about the render that they hold.

namespace twinray::cli {

/// Of the scene's files, which it reads again, whatever their order. A file that was missing counts as empty. Throws
/// InputError.
std::string hash_of_contents(const OpenedScene& opened, const SceneOptions& options);

Fingerprint fingerprint_of(const std::string& hash_of_contents, const RenderSettings& settings,
                           const SceneOptions& options, const Scope& scope);

/// For a checkpoint, from which pictures may be made with no scene.
ImageMetadata describe_display(const Display& display);
Display display_from(const ImageMetadata& metadata);

/// Warns if a checkpoint is from another release.
void note_release_of(const Checkpoint& checkpoint, const std::filesystem::path& path);

}  // namespace twinray::cli
