#include "app/viewer/edit/light_outline.h"

#include <glm/trigonometric.hpp>

#include "app/viewer/edit/gizmo.h"
#include "base/error.h"
#include "scene/query/lamp_shape.h"

namespace twinray::viewer {
namespace {

/// Returns points of an ellipse, from `degrees` before the end of its first axis to as far after it.
std::vector<DVec3> elliptic_arc(DVec3 center, DVec3 first, DVec3 second, double degrees) {
  constexpr int segments = 32;
  std::vector<DVec3> points;
  for (int step = 0; step <= segments; ++step) {
    const double angle = glm::radians(degrees) * (2.0 * step / segments - 1);
    points.push_back(center + first * std::cos(angle) + second * std::sin(angle));
  }
  return points;
}

void add_sides(const AreaLight& light, const Affine& transform, std::vector<LightPart>& parts) {
  const LampRectangle rectangle(light, transform);
  const DVec3 center = transform.translation;
  const auto add = [&](LightPart::Kind kind, DVec3 outward, DVec3 along) {
    const DVec3 middle = center + outward;
    parts.push_back({kind,
                     light.shape == AreaShape::disk ? elliptic_arc(center, outward, along, 45)
                                                    : std::vector{middle - along, middle + along},
                     middle});
  };
  for (const double side : {1, -1}) {
    add(LightPart::Kind::width, side * rectangle.half_width, rectangle.half_height);
    add(LightPart::Kind::height, side * rectangle.half_height, rectangle.half_width);
  }
}

LightPart cone_of(const SpotLight& light, DVec3 apex, DVec3 target) {
  const LampAxes axes(target - apex);
  const double side = glm::distance(apex, target);
  const double angle = glm::radians(light.angle / 2.0);
  const double radius = side * std::sin(angle);
  std::vector<DVec3> line =
      elliptic_arc(apex + axes.forward * side * std::cos(angle), axes.width * radius, axes.height * radius, 180);
  const DVec3 handle = line[line.size() / 2];
  line.insert(line.end(), {apex, handle});
  return {LightPart::Kind::cone, line, handle};
}

}  // namespace

std::vector<LightPart> outline_of_light(const Scene& scene, const NodePath& path, double reach) try {
  const Node& node = scene.node(path.back());
  std::vector<LightPart> parts;
  const auto add_parts = [&]<typename Kind>(const Kind& light) {
    if constexpr (requires { light.direction; }) {
      const Affine transform = world_from_node(scene, path);
      const DVec3 origin = transform.translation;
      const DVec3 target = light.look_at ? DVec3(world_from_parent(scene, path).point(*light.look_at))
                                         : origin + glm::normalize(transform.linear * DVec3(light.direction)) * reach;
      if constexpr (std::is_same_v<Kind, AreaLight>) add_sides(light, transform, parts);
      if constexpr (std::is_same_v<Kind, SpotLight>) parts.push_back(cone_of(light, origin, target));
      parts.push_back({LightPart::Kind::aim, {origin, target}, target});
    }
  };
  if (node.light) std::visit(add_parts, aimed_light_of(node));
  return parts;
} catch (const InputError&) {
  return {};  // The renderer meets the same fault, and reports it.
}

Light dragged_light(const Scene& scene, const NodePath& path, const LightPart& part, const ScreenProjection& projection,
                    Vec2 from, Vec2 to) {
  const Node& node = scene.node(path.back());
  Light light = node.light.value();
  const Affine transform = world_from_node(scene, path);
  const DVec3 outward = part.handle - transform.translation;
  const bool is_side = part.kind == LightPart::Kind::width || part.kind == LightPart::Kind::height;
  const Constraint constraint{is_side ? Constraint::Kind::along_axis : Constraint::Kind::in_view_plane};
  const std::optional<DVec3> offset =
      drag_offset(projection, part.handle, constraint, from, to, Axes(glm::normalize(outward), DVec3(0), DVec3(0)));
  if (!offset) return light;

  const DVec3 moved = outward + *offset;
  if (is_side) {
    const double factor = max(glm::dot(moved, outward) / glm::dot(outward, outward), 0.01);
    std::get<AreaLight>(light).size[part.kind == LightPart::Kind::width ? 0 : 1] *= static_cast<float>(factor);
  } else if (part.kind == LightPart::Kind::cone) {
    const DVec3 axis = transform.linear * DVec3(std::get<SpotLight>(aimed_light_of(node)).direction);
    const double half_angle = std::atan2(glm::length(glm::cross(axis, moved)), glm::dot(axis, moved));
    std::get<SpotLight>(light).angle = static_cast<float>(clamp(2 * glm::degrees(half_angle), 1.0, 359.0));
  } else {
    const auto aim = [&](auto& kind) {
      if constexpr (requires { kind.direction; }) {
        if (kind.look_at) {
          kind.look_at = world_from_parent(scene, path).inverse().point(part.handle + *offset);
        } else {
          kind.direction = glm::normalize(transform.inverse().linear * moved);
        }
      }
    };
    std::visit(aim, light);
  }
  return light;
}

}  // namespace twinray::viewer
