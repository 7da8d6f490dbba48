#pragma once

#include "render/flatten/lights/light_list.h"

namespace twinray {

/// Adds the lights of an emitting shape: one for each triangle, or one for an analytic shape. Its object and its
/// material must be in the flat scene already.
void add_emitter(const PlacedShape& shape, uint32_t object, const MotionTrack& track, const kernel::SceneView& scene,
                 LightList& list);

}  // namespace twinray
