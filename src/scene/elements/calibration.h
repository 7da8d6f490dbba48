#pragma once

#include <span>
#include <vector>
#include "base/math/affine.h"
#include "scene/elements/camera.h"

namespace twinray {

/// A camera's intrinsics and pose in OpenCV's convention: X right, Y down and Z ahead, with the centre of the first
/// pixel at (0, 0).
struct Calibration {
  /// In pixels. That is per metre for an orthographic camera, and per radian for a fisheye or an equirectangular one.
  glm::dvec2 focal_lengths;
  glm::dvec2 principal_point;
  Affine world_from_camera;
  Projection projection = Projection::perspective;
  Distortion distortion{};

  /// The coefficients of distortion, as many as OpenCV takes for this projection.
  std::vector<float> coefficients() const {
    return {distortion.begin(), distortion.end() - (projection == Projection::fisheye ? 1 : 0)};
  }
};

glm::dvec2 principal_point(const Camera& camera, uint32_t width, uint32_t height);

/// Returns a camera's calibration. The camera must have a position and a target: Camera::is_automatic() must be false.
Calibration calibration_of(const Camera& camera, uint32_t width, uint32_t height);

/// Returns the distortion with these of OpenCV's coefficients. Throws InputError unless there are at least four, and
/// all after the fifth are 0.
Distortion distortion_from(std::span<const double> coefficients);

/// Makes a camera with no depth of field from a calibration. Throws InputError unless the focal lengths are positive
/// and the pose is rigid.
Camera camera_from(const Calibration& calibration, uint32_t width, uint32_t height);

}  // namespace twinray
