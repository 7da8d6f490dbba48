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

/// The AOVs that describe surfaces and samples, which cost a few rays for each pixel. `--passes all` stands for them.
std::vector<Aov> data_aovs();

/// The AOVs that divide the light by how it was first scattered. They add up to the image.
std::vector<Aov> lighting_aovs();

inline constexpr std::array cryptomattes{Aov::crypto_object, Aov::crypto_material};

/// The Cryptomattes among some AOVs.
std::vector<Aov> mattes_among(std::span<const Aov> aovs);

/// The layers that a film needs for some AOVs.
kernel::LightPasses light_passes_for(std::span<const Aov> aovs);

/// Names them for a message, as in "lighting, light_groups" or "none".
std::string describe(kernel::LightPasses passes);

/// The slice of the light groups has the right number of channels only if it is given the film's layers.
kernel::AovSlice slice_of(Aov aov, const kernel::FilmLayers& layers = {});

std::vector<kernel::AovSlice> slices_of(std::span<const Aov> aovs, const kernel::FilmLayers& layers = {});

bool is_integer(Aov aov);

// The name that each value of the `object_id`, `material_id` and `instance_id` AOVs stands for.
std::vector<std::string> names_by_object_id(const Scene& scene);
std::vector<std::string> names_by_material_id(const Scene& scene);
std::vector<std::string> names_by_instance_id(const Scene& scene);

/// The name of a Cryptomatte in an EXR, with which those of its channels begin.
std::string_view cryptomatte_layer_of(Aov aov);

/// The EXR channels of some AOVs. They point into the images.
std::vector<ExrChannel> channels_of(std::span<const Aov> aovs, const AovImages& images);

/// One AOV of at most three channels as an image of the size of `picture`. If that has an alpha channel, the alpha AOV
/// is taken from there. An AOV of one channel fills all three, and UVs leave blue at 0.
Image image_of(Aov aov, const AovImages& images, const Image& picture);

}  // namespace twinray
