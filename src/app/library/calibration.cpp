#include "app/library/calibration.h"

#include <algorithm>

#include "base/error.h"

namespace twinray::v1 {

static_assert(static_cast<int>(Projection::equirectangular) == static_cast<int>(twinray::Projection::equirectangular));

glm::dmat4 columns_of(const Matrix& matrix) {
  glm::dmat4 columns;
  for (int index = 0; index < 16; ++index) columns[index % 4][index / 4] = matrix[index / 4][index % 4];
  if (matrix[3] != std::array<double, 4>{0, 0, 0, 1}) throw InputError("a matrix must end with the row 0, 0, 0, 1");
  return columns;
}

Matrix rows_of(const glm::dmat4& columns) {
  Matrix matrix;
  for (int index = 0; index < 16; ++index) matrix[index / 4][index % 4] = columns[index % 4][index / 4];
  return matrix;
}

Camera to_camera(const Calibration& calibration, const RenderSettings& settings) {
  const auto& [fx, fy, cx, cy, pose, is_orthographic, projection, distortion] = calibration;
  if (projection > Projection::equirectangular) throw InputError("camera: there is no such projection");
  if (is_orthographic && projection > Projection::orthographic) throw InputError("camera: it has two projections");
  const auto inner = is_orthographic ? twinray::Projection::orthographic : static_cast<twinray::Projection>(projection);
  Camera camera =
      camera_from({{fx, fy}, {cx, cy}, Affine::from_matrix(columns_of(pose)), inner, distortion_from(distortion)},
                  settings.width, settings.height);
  if (const auto problem = find_problem(camera)) throw InputError("camera: " + problem->describe());
  return camera;
}

Calibration to_public(const twinray::Calibration& calibration) {
  const auto& [focal, principal, pose, projection, distortion] = calibration;
  Calibration result{focal.x,
                     focal.y,
                     principal.x,
                     principal.y,
                     rows_of(pose.to_matrix()),
                     projection == twinray::Projection::orthographic,
                     static_cast<Projection>(projection)};
  std::ranges::copy(distortion, result.distortion.begin());
  return result;
}

}  // namespace twinray::v1
