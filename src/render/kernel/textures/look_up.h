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

/// Evaluates a texture at a surface point. `shift` is added to the shape's UVs, for finite differences.
TWINRAY_HD_SHARED Rgb look_up(const SceneView& scene, uint32_t index, SurfacePoint point, Vec2 shift = Vec2(0)) {
  const Texture& texture = scene.textures[index];
  const Vec3 shape_uv(uv_at(scene, point, texture.uses_second_uvs) + shift, 1);
  const Vec2 uv(dot(texture.to_u, shape_uv), dot(texture.to_v, shape_uv));

  Vec2 uv_in_image = uv;
  const ImageTexture& image = texture.tile_columns == 0 ? texture.image : tile_at(scene, index, uv_in_image);
  Vec4 value = image.width != 0 ? image.at(uv_in_image, scene.texels, scene.srgb_to_linear) : Vec4(1);
  if (texture.has_checker) {
    const bool is_even = (uv.x - floor(uv.x) < 0.5f) == (uv.y - floor(uv.y) < 0.5f);
    value *= Vec4(is_even ? texture.checker[0] : texture.checker[1], 1);
  }
  if (texture.has_vertex_color) value *= vertex_color_at(scene, point);

  Rgb result = max(Rgb(value), Rgb(0));
  switch (texture.channel) {
    case Texture::Channel::red: result = Rgb(result.x); break;
    case Texture::Channel::green: result = Rgb(result.y); break;
    case Texture::Channel::blue: result = Rgb(result.z); break;
    case Texture::Channel::alpha: result = Rgb(value.w); break;
    case Texture::Channel::srgb_alpha: result = Rgb(decode_srgb(value.w)); break;
    case Texture::Channel::mean: result = Rgb(mean(result)); break;
    case Texture::Channel::grey: result = Rgb(luminance(result)); break;
    case Texture::Channel::color: break;
  }
  result = max(multiply_add(result, texture.gain, Rgb(texture.bias)), Rgb(0));
  if (texture.exponent == 1) return result;
  const auto raised = [&](float base) { return portable::exp(texture.exponent * portable::log(max(base, 0.0f))); };
  return {raised(result.x), raised(result.y), raised(result.z)};
}

TWINRAY_HD Rgb value_at(const SceneView& scene, TexturedValue<Rgb> parameter, const SurfacePoint& point) {
  return parameter.texture == none ? parameter.value : parameter.value * look_up(scene, parameter.texture, point);
}

TWINRAY_HD float value_at(const SceneView& scene, TexturedValue<float> parameter, const SurfacePoint& point) {
  return parameter.texture == none ? parameter.value : parameter.value * look_up(scene, parameter.texture, point).x;
}

}  // namespace twinray::kernel
