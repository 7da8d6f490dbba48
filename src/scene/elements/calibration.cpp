#include "scene/elements/calibration.h"

#include <algorithm>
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
          .projection = camera.projection,
          .distortion = camera.distortion};
}

Distortion distortion_from(std::span<const double> coefficients) {
  Distortion distortion{};
  const size_t count = min(coefficients.size(), distortion.size());
  if (count < 4 || std::ranges::any_of(coefficients.subspan(count), [](double value) { return value != 0; }))
    throw InputError("\"distortion\" must be OpenCV's k1, k2, p1, p2 and optionally k3, or a fisheye's k1 to k4");
  for (size_t index = 0; index < count; ++index) distortion[index] = static_cast<float>(coefficients[index]);
  return distortion;
}

Camera camera_from(const Calibration& calibration, uint32_t width, uint32_t height) {
  const auto& [focal, principal, pose, projection, distortion] = calibration;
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
                .mirrored = pose.determinant() < 0,
                .projection = projection,
                .distortion = distortion};
  if (projection == Projection::orthographic) {
    camera.size = static_cast<float>(height / focal.y);
  } else if (projection == Projection::fisheye) {
    camera.fov = static_cast<float>(height / focal.y * 180 / std::numbers::pi);
  } else if (projection == Projection::equirectangular) {
    const glm::dvec2 whole(width / (2 * std::numbers::pi), height / std::numbers::pi);
    if (!(glm::length(focal / whole - 1.0) < 1e-4))
      throw InputError(
          "camera: an equirectangular image sees all round, so fx must be width / 2 pi, and fy height / pi");
    camera.pixel_aspect = 1;
  } else {
    camera.fov = static_cast<float>(portable::atan2(height / 2.0, focal.y) * 360 / std::numbers::pi);
  }
  return camera;
}

}  // namespace twinray
