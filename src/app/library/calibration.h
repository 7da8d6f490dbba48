#pragma once
// Conversions between the public matrices and cameras and the internal ones.

#include <twinray/scene.h>
#include "scene/elements/calibration.h"
#include "scene/elements/settings.h"

namespace twinray::v1 {

/// Throws InputError unless the last row is 0, 0, 0, 1.
glm::dmat4 columns_of(const Matrix& matrix);
Matrix rows_of(const glm::dmat4& columns);

/// Returns a valid camera, or throws InputError.
Camera to_camera(const Calibration& calibration, const RenderSettings& settings);
Calibration to_public(const twinray::Calibration& calibration);

}  // namespace twinray::v1
