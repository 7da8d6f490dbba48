#include "render/denoise/network.h"

#include <glm/gtc/packing.hpp>

#include "embedded/denoiser_weights.h"

namespace twinray::denoiser {
namespace {

constexpr uint32_t block = kernel::denoising_block;

/// How far a pixel's result reaches, through all steps together.
constexpr uint32_t halo = 14 * block;

constexpr uint32_t least_inner_side = 10 * block;

uint32_t padded(uint32_t side) { return divide_rounding_up(side, block) * block; }

/// One side of an image, cut into equal parts.
struct Cuts {
  uint32_t side, count = 1;

  uint32_t inner() const { return padded(divide_rounding_up(side, count)); }
  uint32_t outer() const { return min(inner() + min(count - 1, 2U) * halo, padded(side)); }
};

}  // namespace

std::span<const kernel::ChannelGroup> weights() {
  // The file holds half floats, with the lower byte first.
  static const std::vector<kernel::ChannelGroup> groups = [] {
    constexpr size_t size = kernel::ChannelGroup::size;
    const auto byte = [](size_t index) { return static_cast<uint8_t>(embedded::denoiser_weights[index]); };
    std::vector<kernel::ChannelGroup> decoded(embedded::denoiser_weights.size() / 2 / size);
    for (size_t index = 0; index < decoded.size() * size; ++index)
      decoded[index / size].values[index % size] =
          glm::unpackHalf1x16(static_cast<uint16_t>(byte(2 * index) | byte(2 * index + 1) << 8));
    return decoded;
  }();
  return groups;
}

uint64_t bytes_for_tile(uint64_t pixels) {
  uint64_t quads = pixels / square(block);
  for (const auto& [encoder, decoder] : planes_of_levels) {
    quads += pixels * (kernel::guide_plane + 1 + encoder + 2 * decoder);
    pixels /= 4;
  }
  return quads * sizeof(kernel::FourChannels);
}

uint32_t least_tile_pixels(uint32_t width, uint32_t height) {
  return min(padded(width), least_inner_side + 2 * halo) * min(padded(height), least_inner_side + 2 * halo);
}

std::vector<Tile> tiles_of(uint32_t width, uint32_t height, uint64_t most_pixels) {
  Cuts across{width};
  Cuts down{height};
  while (uint64_t{across.outer()} * down.outer() > most_pixels) ++(across.inner() > down.inner() ? across : down).count;

  std::vector<Tile> tiles;
  for (uint32_t y = 0; y < height; y += down.inner()) {
    for (uint32_t x = 0; x < width; x += across.inner()) {
      const uint32_t left = x - min(x, halo);
      const uint32_t top = y - min(y, halo);
      tiles.push_back({{left, top, min(x + across.inner() + halo, padded(width)) - left,
                        min(y + down.inner() + halo, padded(height)) - top},
                       {x, y, min(across.inner(), width - x), min(down.inner(), height - y)}});
    }
  }
  return tiles;
}

}  // namespace twinray::denoiser
