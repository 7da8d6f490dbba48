#pragma once

#include "base/math/affine.h"
#include "scene/elements/camera.h"

namespace twinray {

/// A camera in OpenCV's terms: X right, Y down and Z ahead, with the centre of the first pixel at 0, 0.
struct Calibration {
  glm::dvec2 focal_lengths;  ///< In pixels; if it is orthographic, in pixels per metre.
  glm::dvec2 principal_point;
  Affine world_from_camera;
  bool is_orthographic = false;
};

glm::dvec2 principal_point(const Camera& camera, uint32_t width, uint32_t height);

/// For a camera that is not automatic.
Calibration calibration_of(const Camera& camera, uint32_t width, uint32_t height);

/// A pinhole. Throws InputError unless the focal lengths are positive and the pose is rigid.
Camera camera_from(const Calibration& calibration, uint32_t width, uint32_t height);

}  // namespace twinray
