#pragma once

#include <span>

#include "render/flatten/storage/flat_scene.h"
#include "scene/elements/camera.h"

namespace twinray {

/// Returns how many of the first views may be rendered as one stack, so that each has the bits that it has alone. That
/// is at least 1. Media, motion blur, debug views and path guiding all depend on the camera in ways that a stack cannot
/// follow. `scene` must have been flattened for the first view alone.
size_t count_stackable(const FlatScene& scene, const RenderSettings& settings, std::span<const CameraView> views);

}  // namespace twinray
