#pragma once

#include "base/math/affine.h"
#include "scene/elements/camera.h"

namespace twinray {

/// A camera's intrinsics and pose in OpenCV's convention: X right, Y down and Z ahead, with the centre of the first
/// pixel at (0, 0).
struct Calibration {
  glm::dvec2 focal_lengths;  ///< In pixels, or in pixels per metre for an orthographic camera.
  glm::dvec2 principal_point;
  Affine world_from_camera;
  bool is_orthographic = false;
};

glm::dvec2 principal_point(const Camera& camera, uint32_t width, uint32_t height);

/// Returns a camera's calibration. The camera must have a position and a target: Camera::is_automatic() must be false.
Calibration calibration_of(const Camera& camera, uint32_t width, uint32_t height);

/// Makes a camera with no depth of field from a calibration. Throws InputError unless the focal lengths are positive
/// and the pose is rigid.
Camera camera_from(const Calibration& calibration, uint32_t width, uint32_t height);

}  // namespace twinray
