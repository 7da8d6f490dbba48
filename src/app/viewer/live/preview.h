#pragma once

#include "base/image/image.h"

// Low-resolution previews, which are shown while the scene keeps changing.

namespace twinray::viewer {

/// How long one sample of every pixel may take, for motion to look smooth.
inline constexpr double seconds_per_frame = 0.025;

/// Returns the divisor of the width and height that keeps a frame within `seconds_per_frame`. The speed is 0 if it is
/// not yet known. It returns `previous` if that is near enough, so that the image does not flicker between two sizes.
uint32_t preview_divisor(uint64_t pixels, double samples_per_second, uint32_t previous);

/// Fills the pixels from index `first` on with an earlier frame, stretched to fit.
void fill_from_previous_frame(Image& image, uint64_t first, const Image& previous);

/// Returns an image of the given size with `part` at a place, and around that an earlier frame, stretched to fit.
Image over_previous_frame(const Image& part, glm::uvec2 place, glm::uvec2 size, const Image& previous);

}  // namespace twinray::viewer
