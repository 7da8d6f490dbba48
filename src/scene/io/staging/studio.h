#pragma once

#include "scene/graph/scene.h"

// The lighting of a model that brings none.

namespace twinray::io {

/// A grey backdrop and three soft boxes, placed for an automatic camera. It has no colour, and a white surface that
/// faces the camera comes out just short of white.
Environment studio();

}  // namespace twinray::io
