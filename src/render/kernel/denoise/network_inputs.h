#pragma once

#include "render/kernel/denoise/blocks.h"
#include "render/kernel/denoise/source.h"

namespace twinray::kernel {

/// Makes the network's twelve input channels. Light is measured against the brightness nearby, so the exposure does not
/// matter. tools/denoiser/network.py must do the same.
struct MakeInputs {
  DenoiserSource source;
  FeatureMap noisy, blocks, output;

  TWINRAY_HD uint32_t size() const { return output.width * output.height; }

  TWINRAY_HD void operator()(uint32_t item) const {
    const uint32_t x = item % output.width;
    const uint32_t y = item / output.width;
    const float scale = 1 / (between_blocks(blocks, x, y).x + 1e-15f);
    const auto level = [&](float light) { return portable::log(clamp(light * scale, 0.0f, 1e4f) + 0.01f) * 0.5f; };

    const FilteredPixel own = FilteredPixel::load(noisy, x, y);
    const uint32_t pixel = source.film_pixel(x, y);
    const Rgb albedo = sqrt(max(source.albedo(pixel), Rgb(0))) * 2.0f - 1.0f;
    const Vec3 normal = source.guides.normal[pixel];
    const float fewness = 1 / sqrt(sqrt(static_cast<float>(max(source.film.count(pixel), 1U))));
    output.at(0, x, y) = {{level(own.color.x), level(own.color.y), level(own.color.z), level(own.albedo.w * 4)}};
    output.at(1, x, y) = {{albedo.x, albedo.y, albedo.z, 1 - own.color.w}};
    output.at(2, x, y) = {{normal.x, normal.y, normal.z, fewness * 4 - 2}};
  }
};

}  // namespace twinray::kernel
