#pragma once

#include <array>
#include <span>
#include <vector>

#include "app/session/renderer/aov_table.h"
#include "base/image/image_file.h"
#include "render/device/aov_images.h"
#include "render/kernel/film/aov_pixel.h"
#include "scene/graph/scene.h"

namespace twinray {

std::vector<Aov> all_aovs();

/// Where an AOV lies within a kernel::AovPixel.
kernel::AovSlice slice_of(Aov aov);

std::vector<kernel::AovSlice> slices_of(std::span<const Aov> aovs);

bool is_integer(Aov aov);

// The name that each value of the `object_id`, `material_id` and `instance_id` AOVs stands for.
std::vector<std::string> names_by_object_id(const Scene& scene);
std::vector<std::string> names_by_material_id(const Scene& scene);
std::vector<std::string> names_by_instance_id(const Scene& scene);

/// The EXR channels of some AOVs. They point into the images.
std::vector<ExrChannel> channels_of(std::span<const Aov> aovs, const AovImages& images);

/// One AOV as an image of the size of `picture`. If that has an alpha channel, the alpha AOV is taken from there. An
/// AOV of one channel fills all three, and UVs leave blue at 0.
Image image_of(Aov aov, const AovImages& images, const Image& picture);

}  // namespace twinray
