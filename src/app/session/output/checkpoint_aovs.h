// The AOVs of a checkpoint: which channels hold them, and how those of older files are upgraded.

#pragma once

#include "app/session/output/checkpoint.h"
#include "base/image/codecs.h"

namespace twinray {

/// Adds the channels of the AOVs that are there. The channels point into the images.
void add_aov_channels(std::vector<ExrChannel>& channels, const AovImages& images);

/// Allocates the AOVs that a file has channels for. Throws InputError if it has only some of those that every release
/// has stored.
AovImages allocate_stored_aovs(const codecs::ExrHeader& header);

/// Gives a checkpoint that has AOVs, but no denoising guides, those of the first hit.
void add_missing_guides(Checkpoint& checkpoint);

/// In format 1 the normal AOV was the denoiser's guide, a mean over the pixel. This makes it a unit normal.
void normalize_format_1_normals(AovImages& images);

/// Brings up to date the AOVs that come from the film. Throws InputError.
void resolve_aovs(Checkpoint& checkpoint);

}  // namespace twinray
