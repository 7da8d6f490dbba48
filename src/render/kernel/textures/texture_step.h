#pragma once

#include "base/math/vector.h"

namespace twinray::kernel {

/// One instruction of a texture graph's program. The program is in postfix order, and works on a stack of colours,
/// which also stand for numbers and points.
struct alignas(16) TextureStep {
  static constexpr uint32_t stack_size = 16;

  enum class Code : uint32_t {
    end,  ///< `values` has the finite differences that a bump map takes in a unit of UV, world and object space.

    // These push a value.
    constant,
    uv,  ///< `index` is the UV set.
    object_position,
    world_position,
    world_normal,
    attribute,  ///< `index` is its name.

    // These replace the top value.
    transform,  ///< `index` is the first of four entries in SceneView::texture_constants: three rows, and an offset.
    image,      ///< `index` is a Texture, of which the image, the checker and the vertex colour are read.
    triplanar_image,  ///< The same, projected along each axis of the object.
    solid_checker,    ///< `index` is a Texture with the colours.
    noise,  ///< `index` octaves; `values` has the gain, the lacunarity, the distortion and whether it is turbulent.
    color_noise,
    voronoi_distance,  ///< `values` has the randomness.
    voronoi_edge,
    voronoi_color,
    radial_gradient,
    spherical_gradient,
    channel,  ///< `index` is a Texture::Channel.
    remap,    ///< `values` has a gain, a bias and an exponent.
    ramp,     ///< `count` stops from `index` on; `values.x` is an index into linear, constant and smooth.
    absolute,
    sine,
    floor,
    fraction,
    saturate,
    length,

    // These replace the top two.
    add,
    subtract,
    multiply,
    divide,
    power,
    minimum,
    maximum,
    modulo,
    less_than,
    greater_than,
    screen,
    overlay,
    dot,

    mix,  ///< It replaces the top three.
  };

  Code code;
  uint32_t index, count;
  uint32_t padding;
  Vec4 values;

  /// How many values it takes off the stack. All but `end` then push one.
  TWINRAY_HD uint32_t arity() const {
    if (code < Code::transform) return code == Code::end ? 1 : 0;
    return code < Code::add ? 1 : (code < Code::mix ? 2 : 3);
  }
};

}  // namespace twinray::kernel
