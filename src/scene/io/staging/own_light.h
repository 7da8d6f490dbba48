#pragma once

#include "scene/graph/scene.h"
#include "scene/query/placement.h"

namespace twinray::io {

/// How a model lights itself: not at all, with emissive surfaces alone, or with lights such as point lights.
enum class OwnLight : uint8_t { none, emission, lights };

/// Finds out how a model lights itself. Emission does not count if it is only a texture that is no brighter than white;
/// nor, in a model with no camera, if it gives the whole surface a mean radiance below 0.1.
OwnLight own_light_of(const Scene& scene, const Placements& placements);

}  // namespace twinray::io
