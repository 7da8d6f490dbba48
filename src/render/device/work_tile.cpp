#include "render/device/work_tile.h"

namespace twinray {

std::vector<WorkTile> split_at_views(WorkTile tile, uint32_t view_pixels) {
  std::vector<WorkTile> parts;
  while (tile.pixel_count > 0) {
    const uint32_t count = min(tile.pixel_count, view_pixels - tile.first_pixel % view_pixels);
    parts.push_back({tile.first_pixel, count, tile.first_sample, tile.sample_count});
    tile.first_pixel += count;
    tile.pixel_count -= count;
  }
  return parts;
}

std::vector<WorkTile> split_evenly(const WorkTile& tile, uint32_t largest) {
  if (tile.size() == 0) return {};
  const auto even_step = [](uint32_t total, uint32_t most) {
    return divide_rounding_up(total, divide_rounding_up(total, most));
  };
  const uint32_t samples = even_step(tile.sample_count, largest);
  const uint32_t pixels = even_step(tile.pixel_count, largest / samples);

  std::vector<WorkTile> parts;
  for (uint32_t pixel = 0; pixel < tile.pixel_count; pixel += pixels) {
    for (uint32_t sample = 0; sample < tile.sample_count; sample += samples) {
      parts.push_back({tile.first_pixel + pixel, min(pixels, tile.pixel_count - pixel),  //
                       tile.first_sample + sample, min(samples, tile.sample_count - sample)});
    }
  }
  return parts;
}

}  // namespace twinray
