#pragma once

#include "scene/graph/scene.h"
#include "scene/query/placement.h"

namespace twinray::io {

enum class OwnLight : uint8_t { none, glow, lamps };

/// What a bare model has to light itself with. Emission does not count if it is only a picture, no brighter than white;
/// nor, in a model with no camera, if it gives the whole surface a mean radiance below 0.1.
OwnLight own_light_of(const Scene& scene, const Placements& placements);

}  // namespace twinray::io
