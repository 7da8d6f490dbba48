#pragma once

#include "base/math/vector.h"

namespace twinray::kernel {

/// What the passes say about one pixel. Where the camera sees nothing, all that is about a surface is 0.
struct AovPixel {
  // Means over the pixel's first samples.
  Rgb albedo{0};
  float alpha = 0;
  Vec3 mean_normal{0};  ///< It guides the denoisers, and is no pass.

  // From one ray through the centre of the pixel and of the lens, and so never blended.
  float depth = 0;  ///< Along the view.
  Vec3 position{0};
  Vec3 normal{0};       ///< The shading normal, in the world and on the camera's side.
  uint32_t object = 0;  ///< 1 more than the shape's index in scene order.
  Vec2 uv{0};
  uint32_t material = 0;  ///< 1 for the default, and then the scene's in order.

  // From the film.
  uint32_t samples = 0;
  Rgb variance{0};  ///< Of the pixel's value, if the film keeps squares.
};

/// One pass among a pixel's facts.
struct AovSlice {
  uint32_t offset;    ///< In bytes.
  uint32_t channels;  ///< Of four bytes each.
};

}  // namespace twinray::kernel
