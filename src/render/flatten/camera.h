#pragma once

#include <functional>
#include <vector>

#include "render/kernel/data/scene_view.h"
#include "scene/elements/camera.h"
#include "scene/elements/settings.h"

namespace twinray {

/// For a camera that is not automatic.
kernel::Camera flatten_camera(const Camera& camera, const RenderSettings& settings);

/// The camera all through the exposure, or nothing if it holds still.
std::vector<kernel::Camera> flatten_camera_motion(const Camera& camera, const Shutter& shutter,
                                                  const std::function<kernel::Camera(const Camera&)>& flatten);

/// The solids that enclose the camera: its centre or, if it is orthographic, its whole rectangle.
kernel::MediumStack find_camera_media(const kernel::SceneView& scene);

}  // namespace twinray
