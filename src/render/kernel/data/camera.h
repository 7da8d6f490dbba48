#pragma once

#include "base/math/vector.h"

namespace twinray::kernel {

enum class PixelFilter : uint32_t { box, tent, gaussian };

/// The camera's frame, lens and image, which all projections share. cameras/camera.h makes its rays.
struct Camera {
  Vec3 position;
  Vec3 forward;
  /// The step from one pixel to the next. A perspective camera has it at unit distance, and an orthographic one in
  /// world units.
  Vec3 pixel_right, pixel_down;
  Vec3 lens_right, lens_down;  ///< The radii of the thin lens. They are zero for a pinhole.
  Vec2 principal_point;        ///< Where `forward` meets the image, in pixels from the centre of the first pixel.
  float focus_distance;
  float near_plane;
  /// The distance from the near plane to the far plane. It may be infinite.
  float clip_depth;
  uint32_t width, height;
  PixelFilter filter;
  uint32_t projection;  ///< An index into Projections.

  TWINRAY_HD uint32_t pixel_count() const { return width * height; }
  TWINRAY_HD bool has_lens() const { return !is_zero(lens_right); }

  /// The point that lies some pixels to the right of `center` and below it.
  TWINRAY_HD Vec3 shifted(Vec3 center, Vec2 pixels) const {
    return multiply_add(pixel_right, pixels.x, multiply_add(pixel_down, pixels.y, center));
  }

  bool operator==(const Camera&) const = default;
};

}  // namespace twinray::kernel
