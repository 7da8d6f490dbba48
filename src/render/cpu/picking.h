#pragma once

#include <optional>

#include "render/kernel/data/scene_view.h"

namespace twinray {

/// What the camera sees at one point of the image.
struct PickResult {
  uint32_t shape = 0;  ///< The index among the shapes that place() lists.
  float distance = 0;  ///< From the camera, along the ray.
  Vec3 position{0};
};

/// Casts one camera ray on the host. The point runs from (0, 0) at the image's top left to (1, 1).
std::optional<PickResult> pick(const kernel::SceneView& scene, Vec2 point);

}  // namespace twinray
