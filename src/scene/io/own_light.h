#pragma once

#include "scene/scene.h"

namespace twinray::io {

enum class OwnLight : uint8_t { none, glow, lamps };

/// Whether the scene has lights, or else emissive materials. A label or an unlit surface that is no brighter than white
/// does not count; nor do a few glowing details, on a model that has no camera.
OwnLight own_light_of(const Scene& scene, bool may_be_unlit);

}  // namespace twinray::io
