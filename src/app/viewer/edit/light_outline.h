#pragma once

#include "app/viewer/edit/projection.h"
#include "scene/graph/node_path.h"

namespace twinray::viewer {

/// A part of a light's outline. Dragging its line or its handle changes one thing about the light.
struct LightPart {
  enum class Kind : uint8_t { width, height, cone, aim };

  Kind kind;
  std::vector<DVec3> line;  ///< In world space.
  DVec3 handle;
};

/// Returns the sides of an area light, the cone of a spot, and the line along which those or a sun shine. `reach` is
/// the length of that line if the light has no target. The result is empty for any other node.
std::vector<LightPart> outline_of_light(const Scene& scene, const NodePath& path, double reach);

/// Returns the light after a part of its outline has been dragged between two points of the window.
Light dragged_light(const Scene& scene, const NodePath& path, const LightPart& part, const ScreenProjection& projection,
                    Vec2 from, Vec2 to);

}  // namespace twinray::viewer
