#include "app/api/exposure.h"

#include <algorithm>

#include "app/api/renderer.h"
#include "base/math/portable.h"

namespace twinray {

float meter_exposure(const Scene& scene) {
  constexpr uint32_t longer_side = 64;
  Scene thumbnail = scene;
  RenderSettings& settings = thumbnail.settings;
  const uint32_t step = divide_rounding_up(max(settings.width, settings.height), longer_side);
  settings.width = divide_rounding_up(settings.width, step);
  settings.height = divide_rounding_up(settings.height, step);
  settings.spp = 32;
  settings.seed = 0;
  settings.filter = Filter::box;
  settings.transparent = true;  // A backdrop is not the subject.

  Renderer renderer(Device::cpu);
  renderer.update(thumbnail);
  renderer.render();
  const Image image = renderer.image();
  std::vector<float> lit;
  for (size_t pixel = 0; pixel < image.pixels().size(); ++pixel) {
    if (const float brightness = max_component(image.straight_color(pixel)); brightness > 0) lit.push_back(brightness);
  }
  if (lit.empty()) return 0;

  // A tenth of the picture may be brighter: lamps and highlights are meant to be.
  constexpr float light_grey = 0.6f;
  const auto bright = lit.begin() + std::ssize(lit) * 9 / 10;
  std::ranges::nth_element(lit, bright);
  return clamp(rint(10 * portable::log(light_grey / *bright) * std::numbers::log2e_v<float>) / 10, -64.0f, 64.0f) +
         0.0f;
}

}  // namespace twinray
