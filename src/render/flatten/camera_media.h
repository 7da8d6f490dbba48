#pragma once

#include "render/kernel/data/scene_view.h"

namespace twinray {

/// Returns the stack of volumes that enclose the camera: its centre or, if it is orthographic, its whole image
/// rectangle.
kernel::MediumStack find_camera_media(const kernel::SceneView& scene);

}  // namespace twinray
