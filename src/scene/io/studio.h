#pragma once

#include "scene/scene.h"

// The lighting of a model that brings none.

namespace twinray::io {

/// A grey backdrop and three soft boxes, placed for an automatic camera. It has no colour, and a white surface that
/// faces the camera comes out just short of white.
Environment studio();

/// Whether the scene has lamps. A picture that glows no brighter than white, such as a label, is none; nor are a few
/// glowing details, on a model that has no camera.
bool lights_itself(const Scene& scene);

}  // namespace twinray::io
