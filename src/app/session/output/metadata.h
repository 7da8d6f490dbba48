#pragma once

#include "app/session/renderer/aovs.h"
#include "app/session/renderer/renderer.h"
#include "base/image/image_file.h"

namespace twinray {

/// Returns the attributes that every image file has. Nothing in it depends on the device or the clock, so that the same
/// image is also the same file.
ImageMetadata metadata_of(const Progress& progress, const RenderSetup& setup, const Display& display);

/// Where the image lies in the whole, if it is a crop.
std::optional<CropWindow> crop_window_of(const RenderSetup& setup);

/// Whether any of the AOVs holds ids that `twinray:names` gives the names of.
bool has_named_ids(std::span<const Aov> aovs);

/// Returns the attributes that give the names behind the ids in some AOVs.
ImageMetadata metadata_of_ids(const Scene& scene, std::span<const Aov> aovs);

/// Erases the attributes of the Cryptomattes that are not among the AOVs of one file. `twinray:names` stays, because
/// every file of a render with an id pass has it.
void erase_unused_manifests(ImageMetadata& metadata, std::span<const Aov> aovs);

/// Returns the display and output settings as attributes of a checkpoint, from which images can then be made with no
/// scene.
ImageMetadata metadata_of_output_settings(const Display& display, const Output& output);

// These read back what metadata_of_output_settings() has stored.
Display display_from(const ImageMetadata& metadata);
ImageEncoding encoding_from(const ImageMetadata& metadata);
Output output_from(const ImageMetadata& metadata);

}  // namespace twinray
