#pragma once

#include "render/kernel/denoise/blocks.h"
#include "render/kernel/film/film_view.h"

// Keeping the image's mean. Filtering drops the brightest samples, and with them much of the light of glints, of tiny
// or defocused lamps, and of caustics. These steps run on the whole denoised image. They measure what each block has
// lost against the film, and give it back where it does not show as noise: first to the highlights nearby, and then as
// a smooth gain, if many pixels agree on the loss. Only a lone firefly far from any highlight is left out.

namespace twinray::kernel {

/// A denoised image, its film, and what the steps have found for each of its blocks.
struct LostLight {
  enum Plane : uint32_t {
    brightness,      ///< The square of the mean square root, which a highlight hardly moves.
    loss,            ///< The light that has been lost; and the sum of the pixels' highlight().
    filtered_light,  ///< The light of the pixels that filtering has changed.
    for_highlights,  ///< The part of the loss that goes to the highlights around, per unit of them.
    other_loss,      ///< The rest of it.
    highlight_gain,  ///< What is added for each unit of a pixel's highlight().
    smooth_gain,     ///< What is added for each unit of a pixel's light.
    planes
  };

  FilmView film;
  Span<Rgb> colors;
  uint32_t width, height;
  FeatureMap blocks;

  TWINRAY_HD Vec4 load(Plane plane, uint32_t x, uint32_t y) const {
    const FourChannels quad = blocks.at(plane, x, y);
    return bit_cast<Vec4>(quad);
  }

  TWINRAY_HD void store(Plane plane, uint32_t x, uint32_t y, Rgb color, float fourth = 0) const {
    blocks.at(plane, x, y) = {{color.r, color.g, color.b, fourth}};
  }

  /// By how much a pixel is brighter than eight times its surroundings.
  TWINRAY_HD float highlight(uint32_t x, uint32_t y) const {
    return max(mean(colors[y * width + x]) - 8 * between_blocks(blocks, x, y, brightness).x, 0.0f);
  }

  /// Calls visit(x, y) for the pixels of a block.
  template <typename Visit>
  TWINRAY_HD void for_each_pixel(uint32_t block_x, uint32_t block_y, Visit visit) const {
    for (uint32_t y = block_y * denoising_block; y < min((block_y + 1) * denoising_block, height); ++y) {
      for (uint32_t x = block_x * denoising_block; x < min((block_x + 1) * denoising_block, width); ++x) visit(x, y);
    }
  }

  /// Calls visit(x, y, weight) for the blocks within a radius of one, with the weights of a tent filter.
  template <typename Visit>
  TWINRAY_HD void for_each_near(uint32_t block_x, uint32_t block_y, uint32_t radius, Visit visit) const {
    const auto tent = [&](uint32_t at, uint32_t center) {
      return static_cast<float>(radius + 1 - (max(at, center) - min(at, center)));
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
      total += Vec2(safe_sqrt(mean(image.colors[y * image.width + x])), 1);
    });
    image.store(LostLight::brightness, block_x, block_y, Rgb(square(total.x / total.y)));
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
    constexpr float most_gained = 250;
    constexpr float most_lost = 0.125f;
    float highlights = 0;
    image.for_each_near(block_x, block_y, 1, [&](uint32_t x, uint32_t y, float weight) {
      highlights += image.load(LostLight::loss, x, y).w * weight;
    });
    const Rgb loss(image.load(LostLight::loss, block_x, block_y));
    const bool has_highlights = highlights > 0x1p-60f;
    const float room = highlights * (mean(loss) > 0 ? most_gained : most_lost);
    const float share = has_highlights ? room / max(mean(abs(loss)), room) : 0;
    image.store(LostLight::for_highlights, block_x, block_y, has_highlights ? loss * share / highlights : Rgb(0));
    image.store(LostLight::other_loss, block_x, block_y, loss * (1 - share));
  }
};

struct FindGains {
  TWINRAY_HD static void run(const LostLight& image, uint32_t block_x, uint32_t block_y) {
    Rgb highlight_gain(0);
    image.for_each_near(block_x, block_y, 1, [&](uint32_t x, uint32_t y, float weight) {
      highlight_gain += Rgb(image.load(LostLight::for_highlights, x, y)) * weight;
    });
    image.store(LostLight::highlight_gain, block_x, block_y, highlight_gain);

    // The gain is shrunk by its own variance. That takes it to 0 if one block has most of the loss, or if it is noise.
    constexpr uint32_t radius = 3;
    Rgb loss(0);
    Rgb light(0x1p-60f);
    double variance = 0;
    image.for_each_near(block_x, block_y, radius, [&](uint32_t x, uint32_t y, float weight) {
      const Rgb own = Rgb(image.load(LostLight::other_loss, x, y));
      loss += own * weight;
      light += Rgb(image.load(LostLight::filtered_light, x, y)) * weight;
      variance += square(double{mean(own)}) * weight * square(radius + 1);
    });
    const double signal = square(double{mean(loss)});
    const float trust = signal > variance ? static_cast<float>(1 - variance / signal) : 0;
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
