#pragma once

#include "scene/graph/scene.h"

namespace twinray::io {

/// Returns the environment that lights a model with no lights: a grey backdrop and three soft boxes, placed for an
/// automatic camera. It has no colour, and a white surface that faces the camera comes out just short of white.
Environment studio();

}  // namespace twinray::io
