#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/math/vector.h"

namespace twinray {

/// An image of linear radiance, stored row by row from the top left.
class Image {
 public:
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

 private:
  uint32_t width_ = 0;
  uint32_t height_ = 0;
  std::vector<Rgb> pixels_;
  std::vector<float> alpha_;
};

}  // namespace twinray
