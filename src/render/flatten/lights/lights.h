#pragma once

#include "render/flatten/lights/environment.h"
#include "scene/query/placement.h"

namespace twinray {

/// Makes the lights, the light CDF and the light tree, from scratch and in scene order. The rest of the flat scene must
/// be up to date; `object_indices` gives each shape's object. Returns the features that the lights need. Throws
/// InputError if there are too many lights.
kernel::KernelFeatures flatten_lights(const Placements& placements, std::span<const uint32_t> object_indices,
                                      const EnvironmentFlattener& environment, LightChoice choice, FlatScene& flat);

}  // namespace twinray
