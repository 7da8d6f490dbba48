#pragma once

#include "render/kernel/scene_view.h"
#include "scene/camera.h"
#include "scene/settings.h"

namespace twinray {

/// For a camera that is not automatic.
kernel::Camera flatten_camera(const Camera& camera, const RenderSettings& settings);

/// The solids that enclose the camera: its centre or, if it is orthographic, its whole rectangle.
kernel::Interior find_interior(const kernel::SceneView& scene);

}  // namespace twinray
