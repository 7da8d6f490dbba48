#include "scene/elements/calibration.h"

#include "base/error.h"

namespace twinray {
namespace {

/// Whether the pose is orthonormal, with a tolerance for matrices that were printed with only a few digits.
bool is_rigid(const Affine& pose) {
  const glm::dmat3 error = glm::transpose(pose.linear) * pose.linear - glm::dmat3(1);
  return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 0.01;
}

}  // namespace

glm::dvec2 principal_point(const Camera& camera, uint32_t width, uint32_t height) {
  return glm::dvec2(width, height) * (0.5 - glm::dvec2(camera.shift.x, -camera.shift.y)) - 0.5;
}

Calibration calibration_of(const Camera& camera, uint32_t width, uint32_t height) {
  const View view = view_of(camera, static_cast<double>(width) / height);
  return {.focal_lengths = {width / (2 * glm::length(view.right)), height / (2 * glm::length(view.up))},
          .principal_point = principal_point(camera, width, height),
          .world_from_camera = {{glm::normalize(view.right), -glm::normalize(view.up), view.forward}, view.position},
          .is_orthographic = view.is_orthographic};
}

Camera camera_from(const Calibration& calibration, uint32_t width, uint32_t height) {
  const auto& [focal, principal, pose, is_orthographic] = calibration;
  if (!(focal.x > 0 && focal.y > 0)) throw InputError("camera: the focal lengths must be above 0");
  if (!is_rigid(pose)) throw InputError("camera: the pose must only turn and move, and not scale or shear");

  // The farther the target, the less its rounding turns the view.
  const Vec3 position = pose.translation;
  const DVec3 target = DVec3(position) + pose.linear[2] * max(glm::length(pose.translation), 1.0);
  const glm::dvec2 off_center = (principal + 0.5) / glm::dvec2(width, height) - 0.5;
  Camera camera{.position = position,
                .look_at = target,
                .up = -pose.linear[1],
                .shift = {0 - off_center.x, off_center.y},
                .pixel_aspect = static_cast<float>(focal.y / focal.x),
                .mirrored = pose.determinant() < 0};
  if (is_orthographic) {
    camera.projection = Projection::orthographic;
    camera.size = static_cast<float>(height / focal.y);
  } else {
    camera.fov = static_cast<float>(portable::atan2(height / 2.0, focal.y) * 360 / std::numbers::pi);
  }
  return camera;
}

}  // namespace twinray
