#include "base/image/picture.h"

#include <tbb/parallel_for.h>

#include "base/image/codecs.h"
#include "base/image/color/tone_map.h"

namespace twinray {
namespace {

/// Returns a pixel's foreground after the tone curve, as linear light that is premultiplied by its coverage.
Rgb displayed_foreground(Rgb radiance, float coverage, const ToneMap& tone_map) {
  if (is_zero(radiance) && coverage == 0) return Rgb(0);
  if (coverage == 0) coverage = 1;  // It is light with no surface, such as a glow.
  return each_channel(tone_map(radiance / coverage), srgb_to_linear) * coverage;
}

Rgb opaque_color_at(const Image& image, size_t pixel, const ToneMap& tone_map) {
  const auto& [coverage, background] = image.matte;
  if (background.empty() || (coverage[pixel] == 1 && is_zero(background[pixel])))
    return tone_map(image.pixels()[pixel]);
  const Rgb foreground = displayed_foreground(image.pixels()[pixel] - background[pixel], coverage[pixel], tone_map);
  return each_channel(clamp_to_unit(foreground + background[pixel]), linear_to_srgb);
}

Vec4 straight_color_at(const Image& image, size_t pixel, const ToneMap& tone_map) {
  const float alpha = clamp(image.alpha()[pixel], 0.0f, 1.0f);
  if (image.matte.coverage.empty() || image.matte.coverage[pixel] == alpha)
    return {tone_map(image.straight_color(pixel)), alpha};

  // A highlight on glass is brighter than its alpha, which a straight colour cannot be. So the alpha is raised.
  const Rgb foreground = displayed_foreground(image.pixels()[pixel], image.matte.coverage[pixel], tone_map);
  const float raised = max(alpha, max_component(foreground));
  return {raised > 0 ? each_channel(foreground / raised, linear_to_srgb) : Rgb(0), raised};
}

template <typename Sample>
Texels make_picture(const Image& image, const Display& display, bool has_alpha) {
  const ToneMap tone_map(display);
  Texels picture = codecs::blank_texels<Sample>(image.width(), image.height(), has_alpha ? 4 : 3);
  const std::span samples = codecs::samples_of<Sample>(picture);
  tbb::parallel_for(size_t{0}, image.pixels().size(), [&, channels = picture.channels](size_t pixel) {
    const Vec4 color =
        has_alpha ? straight_color_at(image, pixel, tone_map) : Vec4(opaque_color_at(image, pixel, tone_map), 1);
    for (uint32_t channel = 0; channel < channels; ++channel)
      samples[pixel * channels + channel] =
          static_cast<Sample>(rint(std::numeric_limits<Sample>::max() * color[static_cast<int>(channel)]));
  });
  return picture;
}

}  // namespace

Texels picture_of(const Image& image, const Display& display, uint32_t bit_depth) {
  return (bit_depth == 16 ? make_picture<uint16_t> : make_picture<uint8_t>)(image, display, !image.alpha().empty());
}

Texels opaque_picture_of(const Image& image, const Display& display) {
  return make_picture<uint8_t>(image, display, false);
}

}  // namespace twinray
