#pragma once

#include <optional>
#include <vector>

#include "render/kernel/lights/sun_light.h"

namespace twinray {

/// Builds the tables with which a scene's environment map is importance sampled; kernel::Environment gives their
/// layout. With `compensates` they leave the even part of the map to BSDF sampling, which finds it with less noise
/// (Karlík et al., "MIS Compensation", 2019).
std::vector<float> build_environment_cdf(const kernel::SceneView& scene, bool compensates);

/// Returns a sun that stands for the brightest spot of the environment map, if that is small and gives a good part of
/// the map's light. The scene must have the tables.
std::optional<kernel::SunLight> find_sun_in_map(const kernel::SceneView& scene);

}  // namespace twinray
