#include "base/image/compare/heat_map.h"

#include "base/image/srgb.h"

namespace twinray {
namespace {

constexpr float last_stop = heat_ramp.size() - 1;

/// place_of(value) is 0 at the ramp's first colour, and -1 at black.
Image painted(const Plane& plane, auto place_of) {
  Image image(plane.width, plane.height);
  tbb::parallel_for(size_t{0}, plane.values.size(), [&](size_t pixel) {
    const float place = place_of(clamp(plane[pixel], 0.0f, 1.0f)) + 1;
    const float next = min(floor(place), last_stop);
    const Rgb from = next == 0 ? Rgb(0) : heat_ramp[static_cast<size_t>(next) - 1];
    const Rgb color = interpolate(from, heat_ramp[static_cast<size_t>(next)], place - next);
    image.pixels()[pixel] = each_channel(color, [](float value) { return srgb_to_linear(value); });
  });
  return image;
}

}  // namespace

Image heat_map_of_gaps(const Plane& gaps) {
  return painted(gaps,
                 [](float gap) { return gap > 0 ? last_stop * max(1 + std::log10(gap) / heat_decades, 0.0f) : -1; });
}

Image heat_map_of_fractions(const Plane& fractions) {
  return painted(fractions, [](float fraction) { return fraction * (last_stop + 1) - 1; });
}

}  // namespace twinray
