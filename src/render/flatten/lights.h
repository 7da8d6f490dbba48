#pragma once

#include "render/flatten/flat_scene.h"
#include "scene/placement.h"

namespace twinray {

/// Makes the light tables of a flat scene whose objects and materials are up to date. `object_indices` gives each
/// shape's object. The tables shape the image, so they are summed on one thread, in scene order.
///
/// Suns share half of the choices by their irradiance, and the other lights the other half by their power.
void flatten_lights(const Placements& placements, std::span<const uint32_t> object_indices, FlatScene& flat);

}  // namespace twinray
