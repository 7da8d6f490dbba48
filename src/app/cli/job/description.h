#pragma once

#include "app/api/checkpoint.h"
#include "app/cli/common/open_scene.h"

// What files say about the render that they hold.

namespace twinray::cli {

/// It reads the scene's files again, and goes by their contents. Throws InputError.
Fingerprint fingerprint_of(const OpenedScene& opened, const SceneOptions& options, const Scope& scope);

/// The settings and the camera, as JSON.
ImageMetadata describe_view(const OpenedScene& opened, const Scope& scope);

/// For the id passes: lists of names, as JSON.
ImageMetadata describe_ids(const Scene& scene);

/// For a checkpoint, from which pictures may be made with no scene.
ImageMetadata describe_display(const Display& display);
Display display_from(const ImageMetadata& metadata);

}  // namespace twinray::cli
