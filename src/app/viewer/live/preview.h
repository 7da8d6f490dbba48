#pragma once

#include "base/image/image.h"

// The small images that stand in for the real one while the scene keeps changing.

namespace twinray::viewer {

/// How long one sample of every pixel may take, for motion to look smooth.
inline constexpr double seconds_per_frame = 0.025;

/// By how much to divide the width and height to keep to that, at a speed that is 0 if it is not yet known. It stays
/// with `previous` if that is near enough, so that the picture does not flicker between two sizes.
uint32_t preview_divisor(uint64_t pixels, double samples_per_second, uint32_t previous);

/// Paints the pixels from `first` on with the backdrop, stretched to fit.
void fill_with_backdrop(Image& image, uint64_t first, const Image& backdrop);

}  // namespace twinray::viewer
