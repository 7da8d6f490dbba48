#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/image/image_file.h"
#include "render/kernel/pixel_facts.h"
#include "scene/scene.h"

namespace twinray {

/// What users call a pass: one of the facts about each pixel.
enum class Layer : uint8_t { alpha, albedo, normal, depth, position, uv, object_id, material_id, variance, samples };

constexpr std::array<std::string_view, 10> names_of(Layer /*tag*/) {
  return {"alpha", "albedo", "normal", "depth", "position", "uv", "object_id", "material_id", "variance", "samples"};
}

std::vector<Layer> all_layers();

/// Where a layer lies among a pixel's facts.
kernel::FactSlice slice_of(Layer layer);

bool holds_whole_numbers(Layer layer);

// For the two layers of ids: the name at each.
std::vector<std::string> names_by_object_id(const Scene& scene);
std::vector<std::string> names_by_material_id(const Scene& scene);

/// Under the names that other programs expect. They point into the facts.
std::vector<ExrChannel> channels_of(std::span<const Layer> layers, std::span<const kernel::PixelFacts> facts);

/// In the size of `picture`, whose own alpha counts if it has any. One channel fills all three, and UVs leave blue at
/// 0.
Image image_of(Layer layer, std::span<const kernel::PixelFacts> facts, const Image& picture);

}  // namespace twinray
