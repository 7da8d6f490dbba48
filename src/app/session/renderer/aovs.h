#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/image/image_file.h"
#include "render/kernel/film/aov_pixel.h"
#include "scene/graph/scene.h"

namespace twinray {

/// What users call a pass: one of the facts about each pixel.
enum class Aov : uint8_t { alpha, albedo, normal, depth, position, uv, object_id, material_id, variance, samples };

constexpr std::array<std::string_view, 10> names_of(Aov /*tag*/) {
  return {"alpha", "albedo", "normal", "depth", "position", "uv", "object_id", "material_id", "variance", "samples"};
}

std::vector<Aov> all_layers();

/// Where a layer lies among a pixel's facts.
kernel::AovSlice slice_of(Aov aov);

bool holds_whole_numbers(Aov aov);

// For the two layers of ids: the name at each.
std::vector<std::string> names_by_object_id(const Scene& scene);
std::vector<std::string> names_by_material_id(const Scene& scene);

/// Under the names that other programs expect. They point into the facts.
std::vector<ExrChannel> channels_of(std::span<const Aov> aovs, std::span<const kernel::AovPixel> aov_pixels);

/// In the size of `picture`, whose own alpha counts if it has any. One channel fills all three, and UVs leave blue at
/// 0.
Image image_of(Aov aov, std::span<const kernel::AovPixel> aov_pixels, const Image& picture);

}  // namespace twinray
