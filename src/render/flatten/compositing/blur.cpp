#include "render/flatten/compositing/blur.h"

#include <tbb/parallel_for.h>

#include "base/image/color/srgb.h"
#include "base/math/portable.h"

namespace twinray {
namespace {

Rgb linear_texel(const Texels& texels, size_t index) {
  const auto channel = [&](size_t number) {
    const size_t sample = index * texels.channels + min<size_t>(number, texels.channels - 1);
    if (texels.depth == TexelDepth::real) return reinterpret_cast<const float*>(texels.bytes.data())[sample];
    return srgb_to_linear(texels.depth == TexelDepth::byte
                              ? static_cast<float>(texels.bytes[sample]) / 255
                              : static_cast<float>(reinterpret_cast<const uint16_t*>(texels.bytes.data())[sample]) /
                                    65535);
  };
  return {channel(0), channel(1), channel(2)};
}

/// Fills an image with value_at(x, y), in parallel.
Image make_image(uint32_t width, uint32_t height, auto value_at) {
  Image image(width, height);
  tbb::parallel_for(0U, height, [&](uint32_t y) {
    for (uint32_t x = 0; x < width; ++x) image.at(x, y) = value_at(x, y);
  });
  return image;
}

/// Averages the texels that each pixel touches.
Image resampled(const Texels& texels, uint32_t width, uint32_t height) {
  return make_image(width, height, [&](uint64_t x, uint64_t y) {
    DVec3 total(0);
    double count = 0;
    for (uint64_t row = y * texels.height / height; row * height < (y + 1) * texels.height; ++row) {
      for (uint64_t column = x * texels.width / width; column * width < (x + 1) * texels.width; ++column, ++count)
        total += DVec3(linear_texel(texels, row * texels.width + column));
    }
    return total / count;
  });
}

/// The weights of a Gaussian at whole steps from its middle.
std::vector<float> gaussian_weights(double deviation, uint32_t most_steps) {
  std::vector<float> weights(static_cast<size_t>(min(4 * deviation + 1, static_cast<double>(most_steps))) + 1);
  for (size_t step = 0; step < weights.size(); ++step)
    weights[step] = static_cast<float>(portable::exp(-min(square(static_cast<double>(step) / deviation), 100.0) / 2));
  return weights;
}

/// Returns the weighted mean of value_at(step), whose W is a further weight.
Rgb convolved(const std::vector<float>& weights, auto value_at) {
  Vec4 total(0);
  for (int step = 1 - static_cast<int>(weights.size()); step < std::ssize(weights); ++step) {
    const Vec4 value = value_at(step);
    total += Vec4(Rgb(value), 1) * (value.w * weights[std::abs(step)]);
  }
  return Rgb(total) / total.w;
}

}  // namespace

SharedImage blurred_map(const TextureImage& map, double degrees) {
  constexpr double rows_per_deviation = 5;
  const double most_rows = clamp(map.texels().height, 64U, 2048U);
  const auto height = static_cast<int>(clamp(180 * rows_per_deviation / degrees, 64.0, most_rows));
  const int width = 2 * height;
  const double deviation = degrees * height / 180;
  std::vector<float> sines(height);
  std::vector<std::vector<float>> row_weights(height);
  for (int y = 0; y < height; ++y) {
    sines[y] = static_cast<float>(portable::sin_cos_degrees((y + 0.5) * 180 / height).sine);
    row_weights[y] = gaussian_weights(deviation / sines[y], width / 2);
  }

  // It is blurred along the meridians, which go on over the poles, and then along the parallels.
  const Image sharp = resampled(map.texels(), width, height);
  const std::vector<float> weights = gaussian_weights(deviation, height - 1);
  const Image streaked = make_image(width, height, [&](int x, int y) {
    return convolved(weights, [&](int step) {
      const int row = y + step;
      const int folded = row < 0 ? -1 - row : min(row, 2 * height - 1 - row);
      return Vec4(sharp.at(folded == row ? x : (x + height) % width, folded), sines[folded]);
    });
  });
  const Image blurred = make_image(width, height, [&](int x, int y) {
    return convolved(row_weights[y], [&](int step) { return Vec4(streaked.at((x + width + step) % width, y), 1); });
  });
  return std::make_shared<const TextureImage>(texels_of(blurred), true);
}

}  // namespace twinray
