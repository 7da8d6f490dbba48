#pragma once

#include "base/math/vector.h"

namespace twinray::kernel {

/// The values of all AOVs (arbitrary output variables, which the manual calls passes) at one pixel. Where the camera
/// sees nothing, those that describe a surface are 0.
struct AovPixel {
  // These are means over the pixel's first samples.
  Rgb albedo{0};
  float alpha = 0;
  // These are means too, and guide the denoisers. They see through mirrors and clear glass.
  Rgb denoising_albedo{0};
  Vec3 denoising_normal{0};

  /// The fraction of the rays that met fog or a partly opaque surface, which make noisy even the film's alpha and the
  /// background. It is 1 at a silhouette that a lens or motion may have blurred. It is not an output.
  float blending = 0;

  /// The brightness of the emitters and the background that the camera sees directly and sharply. That light has no
  /// noise, except at its outline. It is not an output either.
  float seen_emission = 0;

  // These come from one ray through the centres of the pixel and the lens, and so are never blended.
  float depth = 0;  ///< The distance along the viewing direction.
  Vec3 position{0};
  Vec3 normal{0};       ///< The shading normal, in the world and on the camera's side.
  uint32_t object = 0;  ///< 1 more than the shape's index in scene order.
  Vec2 uv{0};
  uint32_t material = 0;  ///< 1 for the default material; the scene's materials follow in order.

  // These come from the film.
  uint32_t samples = 0;
  Rgb variance{0};  ///< The variance of the pixel's value, if the film keeps squares.
};

/// Where one AOV lies within an AovPixel.
struct AovSlice {
  uint32_t offset;    ///< The offset in bytes.
  uint32_t channels;  ///< The number of channels, which have four bytes each.
};

}  // namespace twinray::kernel
