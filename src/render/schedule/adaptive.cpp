#include "render/schedule/adaptive.h"

#include <tbb/parallel_for.h>

#include <bit>

namespace twinray {
namespace {

/// The radius in pixels over which noise is averaged. A pixel that has not yet met its rare bright paths looks
/// converged, and stopping it would darken it, so its neighbours' noise counts too. A pixel that is noisier than its
/// neighbours also stays active, which averages out its firefly.
constexpr uint32_t filter_radius = 3;

/// Applies a box filter along one axis of the image, on which there are `length` pixels, `stride` apart.
std::vector<float> box_filtered(std::span<const float> values, uint32_t length, uint32_t stride) {
  std::vector<float> means(values.size());
  tbb::parallel_for(0U, static_cast<uint32_t>(values.size()), [&](uint32_t pixel) {
    const uint32_t place = pixel / stride % length;
    const uint32_t before = min(place, filter_radius);
    const uint32_t count = before + 1 + min(length - 1 - place, filter_radius);
    float total = 0;
    for (uint32_t tap = 0; tap < count; ++tap) total += values[pixel + (tap - before) * stride];
    means[pixel] = total / static_cast<float>(count);
  });
  return means;
}

}  // namespace

uint32_t next_convergence_check(uint32_t spp) {
  constexpr uint32_t first = 16;
  const uint32_t step = std::bit_floor(spp) / 2;
  return spp < first ? first : (spp / step + 1) * step;
}

std::vector<uint32_t> find_unconverged_pixels(const FilmCoverage& coverage, uint32_t spp, std::span<const float> noise,
                                              const kernel::FilmShape& shape, float threshold) {
  // An image's mean error is least when each pixel's sample count is proportional to its standard deviation. Stopping
  // every pixel at the same error would make it proportional to the variance instead. So the allowed error grows with
  // the count, and equals the threshold at this many samples.
  constexpr float nominal_spp = 256;
  const float max_noise = square(threshold * static_cast<float>(spp)) / nominal_spp;

  const std::vector<float> smoothed = box_filtered(box_filtered(noise, shape.width, 1), shape.height, shape.width);
  std::vector<uint32_t> unconverged;
  for (uint32_t index = 0; index < coverage.traced.pixels(); ++index) {
    const uint32_t pixel = coverage.active_pixels ? (*coverage.active_pixels)[index] : index;
    if (max(smoothed[pixel], noise[pixel]) > max_noise) unconverged.push_back(pixel);
  }
  return unconverged;
}

}  // namespace twinray
