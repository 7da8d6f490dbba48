#include "render/device/work_tile.h"

namespace twinray {

std::vector<WorkTile> split_evenly(const WorkTile& pass, uint32_t largest) {
  if (pass.size() == 0) return {};
  const auto even_step = [](uint32_t total, uint32_t most) {
    return divide_rounding_up(total, divide_rounding_up(total, most));
  };
  const uint32_t samples = even_step(pass.sample_count, largest);
  const uint32_t pixels = even_step(pass.pixel_count, largest / samples);

  std::vector<WorkTile> parts;
  for (uint32_t pixel = 0; pixel < pass.pixel_count; pixel += pixels) {
    for (uint32_t sample = 0; sample < pass.sample_count; sample += samples) {
      parts.push_back({pass.first_pixel + pixel, min(pixels, pass.pixel_count - pixel),  //
                       pass.first_sample + sample, min(samples, pass.sample_count - sample)});
    }
  }
  return parts;
}

}  // namespace twinray
