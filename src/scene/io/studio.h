#pragma once

#include "scene/scene.h"

// The lighting of a model that brings none.

namespace twinray::io {

/// A grey backdrop and three soft boxes, placed for an automatic camera. It has no colour, and a white surface that
/// faces the camera comes out just short of white.
Environment studio();

enum class OwnLight : uint8_t { none, glow, lamps };

/// Whether the scene has lights, or else emissive materials. A label or an unlit surface that is no brighter than white
/// does not count; nor do a few glowing details, on a model that has no camera.
OwnLight own_light_of(const Scene& scene, bool may_be_unlit);

}  // namespace twinray::io
