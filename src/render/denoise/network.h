#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "render/kernel/denoise/firefly_limit.h"
#include "render/kernel/denoise/network_inputs.h"
#include "render/kernel/denoise/output_steps.h"

// The built-in denoiser: a small U-Net that predicts the weights of a filter. This is its sequence of steps, for either
// device. tools/denoiser/ has the same network in PyTorch, and trains it.

namespace twinray::denoiser {

/// The planes of four channels that the encoder and the decoder have on each level, from the full resolution down.
inline constexpr std::array<std::array<uint32_t, 2>, 5> planes_of_levels{
    {{4, 8}, {8, 8}, {12, 12}, {16, 16}, {16, 16}}};

/// Returns the network's weights, in the order in which its layers run.
std::span<const kernel::ChannelGroup> weights();

/// Denoising needs memory for every pixel of a tile. Large images are cut into several, with the same result.
uint64_t bytes_for_tile(uint64_t pixels);

/// The fewest pixels that a tile must have room for, in an image of this size.
uint32_t least_tile_pixels(uint32_t width, uint32_t height);

struct Tile {
  kernel::PixelRect outer;  ///< What is read: `inner`, and all that its pixels depend on.
  kernel::PixelRect inner;  ///< What is written.
};

/// Cuts an image into tiles of at most `most_pixels`, which must not be below least_tile_pixels().
std::vector<Tile> tiles_of(uint32_t width, uint32_t height, uint64_t most_pixels);

/// The steps for one tile. `run(step)` must call step(item) for every item below step.size(), in any order.
template <typename Run>
class Network {
 public:
  /// `weights` is weights(), and `scratch` has bytes_for_tile(). All memory must be that of the device which `run`
  /// uses.
  Network(const kernel::DenoiserSource& source, Span<const kernel::ChannelGroup> weights, std::byte* scratch, Run run)
      : source_(source), weights_(weights), run_(run) {
    auto* next = reinterpret_cast<kernel::FourChannels*>(scratch);
    for (uint32_t index = 0; index < levels_.size(); ++index) {
      const auto allocate = [&](uint32_t planes) {
        const uint32_t width = source.tile.width >> index;
        const uint32_t height = source.tile.height >> index;
        return Map{
            {std::exchange(next, next + planes * width * height), planes * width * height}, width, height, planes};
      };
      const auto [encoder, decoder] = planes_of_levels[index];
      levels_[index] = {allocate(kernel::guide_plane + 1), allocate(encoder), allocate(decoder), allocate(decoder)};
      if (index + 1 == levels_.size()) blocks_ = allocate(1);
    }
  }

  void denoise(const kernel::PixelRect& inner, Span<Rgb> colors, Span<float> alphas) {
    encode();
    decode();
    for (size_t index = 0; index + 1 < levels_.size(); ++index)
      run_(kernel::WeightedPool{levels_[index].noisy, levels_[index].second, levels_[index + 1].noisy});
    Map coarse_noisy;
    Map coarse;
    for (size_t index = levels_.size() - 1; index > 0; --index) {
      const Level& level = levels_[index];
      run_(kernel::LevelFilter{level.noisy, level.second, coarse_noisy, coarse, level.first});
      coarse_noisy = level.noisy;
      coarse = level.first;
    }
    const Level& top = levels_.front();
    run_(kernel::FilterImage{source_, {top.noisy, top.second, coarse_noisy, coarse, top.first}});
    run_(kernel::FitRelief{top.first, levels_.back().skip});
    run_(kernel::WriteImage{source_, top.noisy, blocks_, top.first, levels_.back().skip, inner, colors, alphas});
  }

 private:
  using Map = kernel::FeatureMap;

  struct Level {
    Map noisy;
    Map skip;           ///< The encoder's features.
    Map first, second;  ///< In the end, the decoder's features and the filter's logits.
  };

  static Map with_planes(Map map, uint32_t planes) {
    map.planes = planes;
    return map;
  }

  template <uint32_t side = 3>
  void convolve(const Map& coarse, const Map& fine, const Map& output) {
    using Layer = kernel::Convolution<side>;
    const uint32_t count = output.planes / 4 * Layer::weights_per_group(coarse.planes + fine.planes);
    run_(Layer{coarse, fine, output, {weights_.data() + used_weights_, count}, side == 3});
    used_weights_ += count;
  }

  void encode() {
    const Level& top = levels_.front();
    const Map inputs = with_planes(top.first, 3);
    run_(kernel::ReadFilm{source_, top.noisy});
    run_(kernel::MeasureBlocks{top.noisy, blocks_});
    run_(kernel::LimitFireflies{top.noisy, blocks_});
    run_(kernel::MakeInputs{source_, top.noisy, blocks_, inputs});
    convolve({}, inputs, with_planes(top.second, top.skip.planes));
    convolve({}, with_planes(top.second, top.skip.planes), top.skip);
    for (size_t index = 1; index < levels_.size(); ++index) {
      const Map pooled = with_planes(levels_[index].first, levels_[index - 1].skip.planes);
      run_(kernel::MaxPool{levels_[index - 1].skip, pooled});
      convolve({}, pooled, levels_[index].skip);
    }
  }

  void decode() {
    Map coarse;
    for (size_t index = levels_.size(); index-- > 0;) {
      const Level& level = levels_[index];
      const bool has_two_layers = index == 1 || index == 2;
      convolve(coarse, level.skip, has_two_layers ? level.second : level.first);
      if (has_two_layers) convolve({}, level.second, level.first);
      convolve<1>({}, level.first, with_planes(level.second, kernel::FilterLogits::planes));
      coarse = level.first;
    }
  }

  kernel::DenoiserSource source_;
  Span<const kernel::ChannelGroup> weights_;
  Run run_;
  std::array<Level, planes_of_levels.size()> levels_;
  Map blocks_;  ///< From MeasureBlocks.
  uint32_t used_weights_ = 0;
};

}  // namespace twinray::denoiser
