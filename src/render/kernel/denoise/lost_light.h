#pragma once

#include "render/kernel/denoise/blocks.h"
#include "render/kernel/denoise/noisy_image.h"

// Filtering drops the brightest samples, and with them much of the light of glints, of tiny or defocused lamps, and of
// caustics. These steps run on the whole denoised image. They measure what each block has lost against the film, and
// give it back where it does not show as noise: first to the highlights nearby, and then as a smooth gain, if many
// blocks agree on the loss. The light of a few scattered fireflies stays lost.

namespace twinray::kernel {

/// A denoised image, its film, and what the steps have found for each of its blocks.
struct LostLight {
  enum Plane : uint32_t {
    brightness,      ///< The square of the mean square root of the pixels that are not black.
    loss,            ///< The light that has been lost; and the sum of the pixels' highlight().
    filtered_light,  ///< The light of the pixels that filtering has changed.
    for_highlights,  ///< The part of the loss that goes to the highlights around, per unit of them.
    other_loss,      ///< The rest of it.
    highlight_gain,  ///< What is added for each unit of a pixel's highlight().
    smooth_gain,     ///< What is added for each unit of a pixel's light.
    planes
  };

  NoisyImage film;
  Span<Rgb> colors;
  uint32_t width, height;
  FeatureMap blocks;

  TWINRAY_HD Vec4 load(Plane plane, uint32_t x, uint32_t y) const {
    const FourChannels quad = blocks.at(plane, x, y);
    return bit_cast<Vec4>(quad);
  }

  TWINRAY_HD void store(Plane plane, uint32_t x, uint32_t y, Rgb color, float fourth = 0) const {
    blocks.at(plane, x, y) = {{color.x, color.y, color.z, fourth}};
  }

  /// By how much a pixel is brighter than eight times its surroundings. It starts gently, so that a pixel which is
  /// barely that cannot become a speck.
  TWINRAY_HD float highlight(uint32_t x, uint32_t y) const {
    const float threshold = 8 * between_blocks(blocks, x, y, brightness).x;
    const float excess = max(mean(colors[y * width + x]) - threshold, 0.0f);
    return excess < threshold ? excess * (excess / threshold) : excess;
  }

  /// Calls visit(x, y) for the pixels of a block.
  template <typename Visit>
  TWINRAY_HD void for_each_pixel(uint32_t block_x, uint32_t block_y, Visit visit) const {
    for (uint32_t y = block_y * denoising_block; y < min((block_y + 1) * denoising_block, height); ++y) {
      for (uint32_t x = block_x * denoising_block; x < min((block_x + 1) * denoising_block, width); ++x) visit(x, y);
    }
  }

  /// Calls visit(x, y, weight) for the blocks within a radius of one, with the weights of a tent filter whose peak
  /// is 1.
  template <typename Visit>
  TWINRAY_HD void for_each_near(uint32_t block_x, uint32_t block_y, uint32_t radius, Visit visit) const {
    const auto tent = [&](uint32_t at, uint32_t center) {
      return 1 - static_cast<float>(max(at, center) - min(at, center)) / static_cast<float>(radius + 1);
    };
    for (uint32_t y = block_y - min(block_y, radius); y < min(block_y + radius + 1, blocks.height); ++y) {
      for (uint32_t x = block_x - min(block_x, radius); x < min(block_x + radius + 1, blocks.width); ++x)
        visit(x, y, tent(x, block_x) * tent(y, block_y));
    }
  }
};

/// A step that calls Work::run(image, x, y) for each block.
template <typename Work>
struct ForEachBlock {
  LostLight image;

  TWINRAY_HD uint32_t size() const { return image.blocks.width * image.blocks.height; }
  TWINRAY_HD void operator()(uint32_t item) const {
    Work::run(image, item % image.blocks.width, item / image.blocks.width);
  }
};

struct MeasureBrightness {
  TWINRAY_HD static void run(const LostLight& image, uint32_t block_x, uint32_t block_y) {
    Vec2 total(0);
    image.for_each_pixel(block_x, block_y, [&](uint32_t x, uint32_t y) {
      if (const float value = mean(image.colors[y * image.width + x]); value > 0) total += Vec2(sqrt(value), 1);
    });
    image.store(LostLight::brightness, block_x, block_y, Rgb(square(total.x / max(total.y, 1.0f))));
  }
};

struct MeasureLoss {
  TWINRAY_HD static void run(const LostLight& image, uint32_t block_x, uint32_t block_y) {
    Rgb loss(0);
    Rgb light(0);
    float highlights = 0;
    image.for_each_pixel(block_x, block_y, [&](uint32_t x, uint32_t y) {
      const Rgb denoised = image.colors[y * image.width + x];
      const Rgb rendered = image.film.mean(y * image.width + x);
      if (denoised == rendered) return;
      loss += rendered - denoised;
      light += denoised;
      highlights += image.highlight(x, y);
    });
    image.store(LostLight::loss, block_x, block_y, loss, highlights);
    image.store(LostLight::filtered_light, block_x, block_y, light);
  }
};

/// Gives the highlights of the blocks around as much of a block's loss as they can take.
struct DivideLoss {
  TWINRAY_HD static void run(const LostLight& image, uint32_t block_x, uint32_t block_y) {
    // These are per unit of highlight(). A highlight can be given up to four times as much by all blocks together.
    constexpr float most_gained = 64;
    constexpr float most_lost = 0.125f;
    float highlights = 0;
    image.for_each_near(block_x, block_y, 1, [&](uint32_t x, uint32_t y, float weight) {
      highlights += image.load(LostLight::loss, x, y).w * weight;
    });
    const Rgb loss(image.load(LostLight::loss, block_x, block_y));
    const Rgb given = highlights > 0x1p-60f ? min(max(loss / highlights, Rgb(-most_lost)), Rgb(most_gained)) : Rgb(0);
    image.store(LostLight::for_highlights, block_x, block_y, given);
    image.store(LostLight::other_loss, block_x, block_y, loss - given * highlights);
  }
};

struct FindGains {
  TWINRAY_HD static void run(const LostLight& image, uint32_t block_x, uint32_t block_y) {
    Rgb highlight_gain(0);
    image.for_each_near(block_x, block_y, 1, [&](uint32_t x, uint32_t y, float weight) {
      highlight_gain += Rgb(image.load(LostLight::for_highlights, x, y)) * weight;
    });
    image.store(LostLight::highlight_gain, block_x, block_y, highlight_gain);

    // The gain is shrunk by its own variance. That takes it to 0 if a few blocks have most of the loss, or if it is
    // noise.
    constexpr uint32_t radius = 3;
    Rgb loss(0);
    Rgb light(0x1p-60f);
    double variance = 0;
    image.for_each_near(block_x, block_y, radius, [&](uint32_t x, uint32_t y, float weight) {
      const Rgb own = Rgb(image.load(LostLight::other_loss, x, y));
      loss += own * weight;
      light += Rgb(image.load(LostLight::filtered_light, x, y)) * weight;
      variance += 2 * square(double{mean(own)}) * weight;
    });
    const double signal = square(double{mean(loss)});
    const float trust = signal > variance ? static_cast<float>(1 - square(variance / signal)) : 0;
    image.store(LostLight::smooth_gain, block_x, block_y, min(max(loss * trust / light, Rgb(-0.5f)), Rgb(4)));
  }
};

struct ApplyGains {
  LostLight image;

  TWINRAY_HD uint32_t size() const { return image.width * image.height; }

  TWINRAY_HD void operator()(uint32_t pixel) const {
    const uint32_t x = pixel % image.width;
    const uint32_t y = pixel / image.width;
    const Rgb denoised = image.colors[pixel];
    if (denoised == image.film.mean(pixel)) return;
    const Rgb to_highlight = Rgb(image.load(LostLight::highlight_gain, x / denoising_block, y / denoising_block));
    const Rgb smooth = Rgb(between_blocks(image.blocks, x, y, LostLight::smooth_gain));
    image.colors[pixel] = max(denoised * (smooth + 1.0f) + to_highlight * image.highlight(x, y), Rgb(0));
  }
};

}  // namespace twinray::kernel
