#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "base/math/vector.h"

namespace twinray {

/// An image of linear radiance, stored row by row from the top left.
class Image {
 public:
  /// What tone mapping needs in order to leave a background out. The arrays are empty or have an item for each pixel.
  struct Matte {
    std::vector<float> coverage;  ///< Of the foreground, glass included and caught shadows not.
    std::vector<Rgb> background;  ///< The part of the pixels that is composited after the tone curve.
  };

  Matte matte;

  Image() = default;

  /// Creates a black image.
  Image(uint32_t width, uint32_t height) : width_(width), height_(height), pixels_(size_t{width} * height, Rgb(0)) {}

  uint32_t width() const { return width_; }
  uint32_t height() const { return height_; }

  Rgb& at(uint32_t x, uint32_t y) { return pixels_[size_t{y} * width_ + x]; }
  const Rgb& at(uint32_t x, uint32_t y) const { return pixels_[size_t{y} * width_ + x]; }

  std::span<Rgb> pixels() { return pixels_; }
  std::span<const Rgb> pixels() const { return pixels_; }

  /// The coverage of each pixel, by which the radiance is premultiplied. It is empty if the image is opaque.
  std::span<const float> alpha() const { return alpha_; }
  std::span<float> alpha() { return alpha_; }
  float alpha_at(size_t pixel) const { return alpha_.empty() ? 1 : alpha_[pixel]; }

  /// The pixel's radiance with straight (not premultiplied) alpha, which is what a PNG holds.
  Rgb straight_color(size_t pixel) const {
    if (alpha_.empty()) return pixels_[pixel];
    return alpha_[pixel] > 0 ? pixels_[pixel] / min(alpha_[pixel], 1.0f) : Rgb(0);
  }

  /// Adds an alpha channel that is 1 everywhere, and returns it.
  std::span<float> add_alpha() {
    alpha_.assign(pixels_.size(), 1);
    return alpha_;
  }

  /// Removes the alpha channel, and returns it.
  std::vector<float> take_alpha() { return std::exchange(alpha_, {}); }

  /// Copies some of the rows.
  Image rows(uint32_t first, uint32_t count) const {
    const auto part_of = [&]<typename T>(const std::vector<T>& all) {
      if (all.empty()) return all;
      const std::span part = std::span(all).subspan(size_t{first} * width_, size_t{count} * width_);
      return std::vector<T>(part.begin(), part.end());
    };
    Image part;
    part.width_ = width_;
    part.height_ = count;
    part.pixels_ = part_of(pixels_);
    part.alpha_ = part_of(alpha_);
    part.matte = {part_of(matte.coverage), part_of(matte.background)};
    return part;
  }

 private:
  uint32_t width_ = 0;
  uint32_t height_ = 0;
  std::vector<Rgb> pixels_;
  std::vector<float> alpha_;
};

}  // namespace twinray
