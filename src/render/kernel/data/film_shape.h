#pragma once

#include "render/kernel/data/film_layers.h"

namespace twinray::kernel {

/// The part of the camera's image that a film covers, and what it keeps of each pixel. A film numbers its own pixels,
/// row by row.
struct FilmShape {
  uint32_t x = 0, y = 0, width = 0, height = 0;
  /// Whether the film also sums the squares of the samples, to estimate their variance.
  bool keeps_squares = false;
  /// A film may hold a stack of views of one scene, whose pixels follow each other. Small images fill a GPU that way.
  uint32_t views = 1;
  FilmLayers layers{};

  TWINRAY_HD uint32_t view_pixels() const { return width * height; }
  TWINRAY_HD uint32_t pixels() const { return view_pixels() * views; }
  uint32_t planes() const { return (keeps_squares ? 6 : 3) + 3 * layers.count(); }
  uint32_t sum_count() const { return pixels() * planes(); }

  /// Converts the index of a pixel in one view to its index in the camera's whole image.
  TWINRAY_HD uint32_t pixel_in_image(uint32_t pixel, uint32_t image_width) const {
    return width == image_width ? y * width + pixel : (y + pixel / width) * image_width + x + pixel % width;
  }

  bool operator==(const FilmShape&) const = default;
};

}  // namespace twinray::kernel
