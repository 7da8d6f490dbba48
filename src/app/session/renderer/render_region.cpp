#include "app/session/renderer/render_region.h"

#include <fmt/format.h>

#include "base/error.h"

namespace twinray {

void check_region(const RenderRegion& region, const RenderSettings& settings) {
  if (const auto& crop = region.crop) {
    const auto fits = [](uint64_t first, uint64_t count, uint64_t all) { return count > 0 && first + count <= all; };
    if (!fits(crop->x, crop->width, settings.width) || !fits(crop->y, crop->height, settings.height)) {
      throw InputError(fmt::format("a crop of {}x{} at {},{} does not lie within the image of {}x{}", crop->width,
                                   crop->height, crop->x, crop->y, settings.width, settings.height));
    }
  }
  if (const auto& samples = region.samples;
      samples && (samples->begin >= samples->end || samples->end > settings.spp)) {
    throw InputError(
        fmt::format("the samples {}:{} are not among the image's {} spp", samples->begin, samples->end, settings.spp));
  }
  if (region.noise_threshold != 0 && !noise_thresholds.contains(region.noise_threshold))
    throw InputError("a noise threshold must be " + noise_thresholds.describe() + ", or 0 for none");
  if (region.samples && region.noise_threshold > 0)
    throw InputError(
        "a noise threshold decides from all of the samples so far, and so cannot be used on a part of them");
}

}  // namespace twinray
