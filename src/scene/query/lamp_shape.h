#pragma once

#include "scene/graph/node.h"

// Where lights point, and what they cover.

namespace twinray {

/// Returns a node's light, with the `direction` of any `look_at`. Throws InputError if it looks at its own position.
Light aimed_light_of(const Node& node);

/// A light's own axes. Its width is level, and lies along X if the light points straight up or down.
struct LampAxes {
  DVec3 width, height, forward;

  explicit LampAxes(Vec3 direction) : forward(glm::normalize(DVec3(direction))) {
    const DVec3 level = glm::cross(forward, DVec3(0, 1, 0));
    width = glm::length(level) > 1e-6 ? glm::normalize(level) : DVec3(1, 0, 0);
    height = glm::cross(width, forward);
  }
};

/// An area light's rectangle in the world.
struct LampRectangle {
  DVec3 half_width, half_height, normal;
  double area;  ///< Of the light, which may be a disk.

  LampRectangle(const AreaLight& light, const Affine& transform) {
    const LampAxes axes(light.direction);
    half_width = transform.linear * axes.width * (light.size.x / 2.0);
    half_height = transform.linear * axes.height * (light.size.y / 2.0);
    const DVec3 across = glm::cross(half_width, half_height);
    normal = glm::normalize(across) * (glm::dot(across, transform.linear * axes.forward) < 0 ? -1.0 : 1.0);
    area = glm::length(across) * (light.shape == AreaShape::disk ? std::numbers::pi : 4);
  }
};

}  // namespace twinray
