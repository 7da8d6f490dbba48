#pragma once

#include "scene/elements/camera.h"
#include "scene/elements/settings.h"
#include "scene/io/json_parser/entry.h"

namespace twinray::io::json {

/// Takes "fx", "fy", "cx", "cy" and "camera_to_world", if the object has any of them, and sets the camera's pose and
/// field of view from them. Its own fields must have been taken. The pixels are those of the camera's image size if it
/// has one, and otherwise of the settings'.
void take_calibration(Object& object, Camera& camera, const RenderSettings& settings);

}  // namespace twinray::io::json
