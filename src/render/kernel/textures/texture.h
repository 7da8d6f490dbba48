#pragma once

#include "render/kernel/data/kind_list.h"
#include "render/kernel/data/ray.h"
#include "render/kernel/textures/image_texture.h"

namespace twinray::kernel {

/// The product of an image, a checker and the vertex colour, each of which is optional.
struct alignas(16) Texture {
  enum class Channel : uint8_t { red, green, blue, alpha, srgb_alpha, mean, grey, color };

  Vec3 to_u, to_v;  ///< The rows of an affine map of the shape's UVs.
  ImageTexture image;
  Rgb checker[2];
  float gain, bias, exponent;
  Channel channel;  ///< All but `color` give a grey.
  bool has_checker, has_vertex_color, uses_second_uvs;
  /// If not 0, the image is a grid of UDIM tiles. Their images are in the Texture records that follow this one, in rows
  /// from the bottom.
  uint32_t tile_columns, tile_rows;
  /// If not 0, the texture is a graph, whose program is in SceneView::texture_steps from the index before this on.
  uint32_t program;
};

/// A parameter of a material: a value, times a texture unless that is `none`.
template <typename Value>
struct TexturedValue {
  Value value;
  uint32_t texture;
};

/// A tangent-space normal map (see Tangents), with each component mapped to the range from 0 to 1.
struct NormalMap {
  uint32_t texture;          ///< May be `none`.
  Vec2 strength;             ///< Scales the two tangential components.
  uint32_t is_right_handed;  ///< If set, green is along cross(normal, right), whichever way V runs.
};

}  // namespace twinray::kernel
