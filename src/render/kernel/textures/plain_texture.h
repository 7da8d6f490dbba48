#pragma once

#include "render/kernel/shapes/parametrisation.h"
#include "render/kernel/textures/texture.h"

namespace twinray::kernel {

/// Returns the image of the UDIM tile that contains `uv`, and moves `uv` into that tile's unit square.
TWINRAY_HD const ImageTexture& tile_at(const SceneView& scene, uint32_t index, Vec2& uv) {
  const Texture& grid = scene.textures[index];
  const auto cell = [](float coordinate, uint32_t count) {
    return coordinate >= 1 ? static_cast<uint32_t>(min(coordinate, static_cast<float>(count - 1))) : 0;
  };
  const uint32_t column = cell(uv.x, grid.tile_columns);
  const uint32_t row = cell(1 - uv.y, grid.tile_rows);
  uv += Vec2(-static_cast<float>(column), row);
  return scene.textures[index + 1 + row * grid.tile_columns + column].image;
}

/// The product of a texture's image and checker. `shape_uv` is what the texture's own transform is applied to.
TWINRAY_HD Vec4 pattern_at(const SceneView& scene, uint32_t index, Vec2 shape_uv) {
  const Texture& texture = scene.textures[index];
  const Vec2 uv(dot(texture.to_u, Vec3(shape_uv, 1)), dot(texture.to_v, Vec3(shape_uv, 1)));
  Vec2 uv_in_image = uv;
  const ImageTexture& image = texture.tile_columns == 0 ? texture.image : tile_at(scene, index, uv_in_image);
  Vec4 value = image.width != 0 ? image.at(uv_in_image, scene.texels, scene.srgb_to_linear) : Vec4(1);
  if (texture.has_checker) {
    const bool is_even = (uv.x - floor(uv.x) < 0.5f) == (uv.y - floor(uv.y) < 0.5f);
    value *= Vec4(is_even ? texture.checker[0] : texture.checker[1], 1);
  }
  return value;
}

TWINRAY_HD Rgb channel_of(Rgb color, float alpha, Texture::Channel channel) {
  switch (channel) {
    case Texture::Channel::red: return Rgb(color.x);
    case Texture::Channel::green: return Rgb(color.y);
    case Texture::Channel::blue: return Rgb(color.z);
    case Texture::Channel::alpha: return Rgb(alpha);
    case Texture::Channel::srgb_alpha: return Rgb(decode_srgb(alpha));
    case Texture::Channel::mean: return Rgb(mean(color));
    case Texture::Channel::grey: return Rgb(luminance(color));
    case Texture::Channel::color: break;
  }
  return color;
}

/// A base that is not above 0 counts as 0.
TWINRAY_HD float raised(float base, float exponent) { return portable::exp(exponent * portable::log(max(base, 0.0f))); }

}  // namespace twinray::kernel
