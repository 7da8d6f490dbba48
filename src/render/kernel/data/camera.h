#pragma once

#include "base/math/vector.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

enum class PixelFilter : uint32_t { box, tent, gaussian };

/// The camera's frame, lens and image, which all projections share. cameras/camera.h makes its rays.
struct Camera {
  Vec3 position;
  Vec3 forward;
  /// The step from one pixel to the next. A perspective camera has it at unit distance, an orthographic one in world
  /// units, and the others in radians.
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
  Vec4 radial;          ///< The coefficients of radial distortion, from k1 on.
  Vec2 tangential;      ///< p1 and p2.
  /// The undistorted radius, or a fisheye's angle, beyond which the distortion would fold the image over.
  float widest;

  TWINRAY_HD uint32_t pixel_count() const { return width * height; }
  TWINRAY_HD bool has_lens() const { return !is_zero(lens_right); }

  /// The point that lies some pixels to the right of `center` and below it.
  TWINRAY_HD Vec3 shifted(Vec3 center, Vec2 pixels) const {
    return multiply_add(pixel_right, pixels.x, multiply_add(pixel_down, pixels.y, center));
  }

  TWINRAY_HD Vec2 pixel_size() const { return {length(pixel_right), length(pixel_down)}; }

  /// Converts a direction to OpenCV's camera axes: X right, Y down and Z ahead.
  TWINRAY_HD Vec3 to_local(Vec3 direction) const {
    return {Vec2(dot(direction, pixel_right), dot(direction, pixel_down)) / pixel_size(), dot(direction, forward)};
  }

  TWINRAY_HD Vec3 to_world(Vec3 direction) const {
    return shifted(forward * direction.z, Vec2(direction) / pixel_size());
  }

  /// The ray of a point of the image that the lens does not cover, such as a corner beyond a fisheye's circle.
  TWINRAY_HD Ray blind_ray() const { return {position, forward, 0}; }

  bool operator==(const Camera&) const = default;
};

/// Where a camera sees a point, in pixels from its principal point.
struct ImagePoint {
  Vec2 pixels{0};
  bool exists = false;  ///< It is false for a point that is behind a perspective camera, for example.
};

/// One of several views whose images are rendered together. See FilmShape::views.
struct View {
  Camera camera;
  uint32_t seed;
};

}  // namespace twinray::kernel
