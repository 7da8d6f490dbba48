#pragma once

#include "render/flatten/lights/environment.h"
#include "scene/query/placement.h"

namespace twinray {

/// Makes the lights and the tables that choose among them, from scratch and in scene order. All else must be in place;
/// `object_indices` gives each shape's object. Returns the features that the lights need. Throws InputError past a
/// limit.
kernel::KernelFeatures flatten_lights(const Placements& placements, std::span<const uint32_t> object_indices,
                                      const EnvironmentFlattener& environment, LightChoice choice, FlatScene& flat);

}  // namespace twinray
