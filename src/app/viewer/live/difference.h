#pragma once

#include <filesystem>

#include "base/image/display.h"
#include "base/image/image.h"

namespace twinray::viewer {

/// An image file to compare the render with.
struct Reference {
  std::string name;
  Image image;

  /// It has 8 bits a channel and has been through a tone curve, so it is compared with the render's 8-bit picture.
  bool is_for_display = false;
};

/// Throws InputError.
Reference read_reference(const std::filesystem::path& path);

struct Difference {
  /// For each channel, how far apart the images are: 0 only where they agree, and infinite where either is NaN.
  Image gaps;

  uint64_t differing_pixels = 0;
  float largest_gap = 0;
};

/// Of two images of one size. Values differ if their bits do.
Difference difference_between(const Image& a, const Image& b);

/// Absent if the sizes differ.
std::optional<Difference> difference_from(const Reference& reference, const Image& render, const Display& display);

}  // namespace twinray::viewer
