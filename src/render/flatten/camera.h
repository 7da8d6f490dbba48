#pragma once

#include <functional>
#include <vector>

#include "render/kernel/data/scene_view.h"
#include "scene/elements/camera.h"
#include "scene/elements/settings.h"

namespace twinray {

/// Converts a camera to the kernel's form. The camera must have a position and a look-at point; framed() fills them in.
kernel::Camera flatten_camera(const Camera& camera, const RenderSettings& settings);

/// Whether some samples may have no camera ray, as outside a fisheye's image circle. It errs towards true.
bool may_have_blind_pixels(const kernel::Camera& camera);

/// Returns the camera's motion keys, evenly spaced over the shutter interval, or none if it does not move. `flatten`
/// converts the camera at each key.
std::vector<kernel::Camera> flatten_camera_motion(const Camera& camera, const Shutter& shutter,
                                                  const std::function<kernel::Camera(const Camera&)>& flatten);

}  // namespace twinray
