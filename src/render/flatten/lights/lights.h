#pragma once

#include "render/flatten/storage/flat_scene.h"
#include "scene/elements/settings.h"
#include "scene/query/light_groups.h"

namespace twinray {

/// What a scene's lights require of the kernels.
struct LightNeeds {
  kernel::KernelFeatures features = kernel::KernelFeatures::basic;
  bool has_delta_light = false;          ///< One that no ray can hit.
  bool has_wide_infinite_light = false;  ///< An environment map, or a sun that has a size.
};

/// Makes the lights, the light CDF and the light tree, from scratch and in scene order. The rest of the flat scene must
/// be up to date; `object_indices` gives each shape's object. Throws InputError if there are too many lights.
LightNeeds flatten_lights(const Placements& placements, const LightGroups& groups,
                          std::span<const uint32_t> object_indices, const std::optional<SunLight>& sun_of_sky,
                          LightChoice choice, FlatScene& flat);

}  // namespace twinray
