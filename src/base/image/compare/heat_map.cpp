#include "base/image/compare/heat_map.h"

#include "base/image/color/srgb.h"

namespace twinray {
namespace {

constexpr float last_stop = heat_ramp.size() - 1;

/// Colours a plane. position_of(value) is the index along the ramp: 0 at its first colour, and -1 for black.
Image apply_ramp(const Plane& plane, auto position_of) {
  Image image(plane.width, plane.height);
  tbb::parallel_for(size_t{0}, plane.values.size(), [&](size_t pixel) {
    const float position = position_of(clamp(plane[pixel], 0.0f, 1.0f)) + 1;
    const float next = min(floor(position), last_stop);
    const Rgb from = next == 0 ? Rgb(0) : heat_ramp[static_cast<size_t>(next) - 1];
    const Rgb color = interpolate(from, heat_ramp[static_cast<size_t>(next)], position - next);
    image.pixels()[pixel] = each_channel(color, [](float value) { return srgb_to_linear(value); });
  });
  return image;
}

}  // namespace

Image heat_map_of_errors(const Plane& errors) {
  return apply_ramp(
      errors, [](float error) { return error > 0 ? last_stop * max(1 + std::log10(error) / heat_decades, 0.0f) : -1; });
}

Image heat_map_of_fractions(const Plane& fractions) {
  return apply_ramp(fractions, [](float fraction) { return fraction * (last_stop + 1) - 1; });
}

}  // namespace twinray
