#pragma once

#include <filesystem>

#include "base/image/color/display.h"
#include "base/image/image.h"

namespace twinray::viewer {

/// An image file to compare the render with.
struct Reference {
  std::string name;
  Image image;

  /// Whether the file is tone mapped, with 8 bits a channel. If so, it is compared with the tone-mapped render.
  bool is_for_display = false;
};

/// Throws InputError.
Reference read_reference(const std::filesystem::path& path);

struct Difference {
  /// The absolute error in each channel: 0 only where the images agree, and infinite where either is NaN.
  Image errors;

  uint64_t differing_pixels = 0;
  float max_error = 0;
};

/// Compares two images of the same size. Values differ if their bits do.
Difference difference_between(const Image& a, const Image& b);

/// Compares a render with a reference. Returns nothing if their sizes differ.
std::optional<Difference> difference_from(const Reference& reference, const Image& render, const Display& display);

}  // namespace twinray::viewer
