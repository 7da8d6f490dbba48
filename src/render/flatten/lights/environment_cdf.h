#pragma once

#include <vector>

#include "render/kernel/data/scene_view.h"

namespace twinray {

/// Builds the tables with which a scene's environment map is importance sampled; kernel::Environment gives their
/// layout. With `compensates` they leave the even part of the map to BSDF sampling, which finds it with less noise
/// (Karlík et al., "MIS Compensation", 2019).
std::vector<float> build_environment_cdf(const kernel::SceneView& scene, bool compensates);

}  // namespace twinray
