#include "render/schedule/adaptive.h"

#include <tbb/parallel_for.h>

#include <bit>

namespace twinray {
namespace {

/// A pixel that has not yet met its rare bright paths looks clean, and stopping it for that would darken it. So it is
/// judged with its neighbours, as far as this. One that is noisier than they are goes on, and so thins out its firefly.
constexpr uint32_t pooling_radius = 3;

/// The means along one axis, on which there are `length` pixels, `stride` apart.
std::vector<float> pooled_along(std::span<const float> values, uint32_t length, uint32_t stride) {
  std::vector<float> means(values.size());
  tbb::parallel_for(0U, static_cast<uint32_t>(values.size()), [&](uint32_t pixel) {
    const uint32_t place = pixel / stride % length;
    const uint32_t before = min(place, pooling_radius);
    const uint32_t count = before + 1 + min(length - 1 - place, pooling_radius);
    float total = 0;
    for (uint32_t tap = 0; tap < count; ++tap) total += values[pixel + (tap - before) * stride];
    means[pixel] = total / static_cast<float>(count);
  });
  return means;
}

}  // namespace

uint32_t next_decision(uint32_t spp) {
  constexpr uint32_t first = 16;
  const uint32_t step = std::bit_floor(spp) / 2;
  return spp < first ? first : (spp / step + 1) * step;
}

std::vector<uint32_t> choose_noisy(const FilmCoverage& coverage, uint32_t spp, std::span<const float> noise,
                                   const kernel::FilmShape& shape, float threshold) {
  // An image's mean error is least when samples go by the deviation, and not by its square as they would if every pixel
  // stopped at one error. A pixel with this many samples stops at just the threshold.
  constexpr float nominal_spp = 256;
  const float most_noise = square(threshold * static_cast<float>(spp)) / nominal_spp;

  const std::vector<float> pooled = pooled_along(pooled_along(noise, shape.width, 1), shape.height, shape.width);
  std::vector<uint32_t> chosen;
  for (uint32_t index = 0; index < coverage.traced.pixels(); ++index) {
    const uint32_t pixel = coverage.chosen ? (*coverage.chosen)[index] : index;
    if (max(pooled[pixel], noise[pixel]) > most_noise) chosen.push_back(pixel);
  }
  return chosen;
}

}  // namespace twinray
