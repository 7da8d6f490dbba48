#include "app/viewer/edit/gizmo.h"

#include <glm/common.hpp>

namespace twinray::viewer {
namespace {

using Kind = Constraint::Kind;

DVec3 unit_vector(int axis) {
  DVec3 vector(0);
  vector[axis % 3] = 1;
  return vector;
}

float distance_to_segment(Vec2 point, Vec2 start, Vec2 end) {
  const Vec2 along = end - start;
  return glm::distance(point, start + along * clamp(glm::dot(point - start, along) / glm::dot(along, along), 0.f, 1.f));
}

bool is_inside(Vec2 point, const std::array<Vec2, 4>& corners) {
  size_t to_the_left = 0;
  for (size_t index = 0; index < corners.size(); ++index) {
    const Vec2 edge = corners[(index + 1) % corners.size()] - corners[index];
    const Vec2 offset = point - corners[index];
    if (edge.x * offset.y > edge.y * offset.x) ++to_the_left;
  }
  return to_the_left == 0 || to_the_left == corners.size();
}

/// Returns the normal of the plane onto which the cursor is projected. For an axis, that is the plane through it that
/// faces the camera most.
DVec3 drag_normal(const ScreenProjection& projection, DVec3 anchor, Constraint constraint) {
  const DVec3 axis = unit_vector(constraint.axis);
  switch (constraint.kind) {
    case Kind::along_axis: return glm::cross(axis, glm::cross(projection.direction_to(anchor), axis));
    case Kind::in_plane: return axis;
    case Kind::in_view_plane: break;
  }
  return projection.view.forward;
}

}  // namespace

std::optional<Gizmo> Gizmo::at(DVec3 anchor, const ScreenProjection& projection, float length) {
  const std::optional<Vec2> center = projection.to_window(anchor);
  if (!center) return std::nullopt;
  Gizmo gizmo{.center = *center, .radius = 0.12f * length};

  const double reach = length * projection.pixel_size_at(anchor);
  const auto point = [&](DVec3 offset) { return projection.to_window(anchor + offset * reach).value_or(*center); };
  const DVec3 view_direction = projection.direction_to(anchor);
  for (int axis = 0; axis < 3; ++axis) {
    const DVec3 along = unit_vector(axis);
    if (abs(view_direction[axis]) < 0.98) gizmo.arrows.push_back({axis, point(0.2 * along), point(along)});
    if (abs(view_direction[axis]) > 0.25) {
      const auto corner = [&](double u, double v) {
        return point(u * unit_vector(axis + 1) + v * unit_vector(axis + 2));
      };
      gizmo.planes.push_back({axis, {corner(0.35, 0.35), corner(0.55, 0.35), corner(0.55, 0.55), corner(0.35, 0.55)}});
    }
  }
  return gizmo;
}

std::optional<Constraint> Gizmo::handle_at(Vec2 cursor) const {
  if (glm::distance(cursor, center) <= radius) return Constraint{};
  std::optional<Constraint> nearest;
  float nearest_distance = 0.7f * radius;
  for (const Arrow& arrow : arrows) {
    if (const float distance = distance_to_segment(cursor, arrow.tail, arrow.tip); distance < nearest_distance) {
      nearest = {Kind::along_axis, arrow.axis};
      nearest_distance = distance;
    }
  }
  for (const Plane& plane : planes) {
    if (is_inside(cursor, plane.corners)) return Constraint{Kind::in_plane, plane.axis};
  }
  return nearest;
}

std::optional<DVec3> drag_offset(const ScreenProjection& projection, DVec3 anchor, Constraint constraint, Vec2 from,
                                 Vec2 to) {
  const DVec3 normal = drag_normal(projection, anchor, constraint);
  const auto on_plane = [&](Vec2 cursor) -> std::optional<DVec3> {
    const auto [origin, direction] = projection.ray_at(cursor);
    const double distance = glm::dot(anchor - origin, normal) / glm::dot(direction, normal);
    return distance > 0 && is_finite(distance) ? std::optional(origin + direction * distance) : std::nullopt;
  };
  const std::optional<DVec3> start = on_plane(from);
  const std::optional<DVec3> end = on_plane(to);
  if (!start || !end) return std::nullopt;

  // The constrained coordinates come out as exact zeros.
  const DVec3 offset = *end - *start;
  const DVec3 along = offset * unit_vector(constraint.axis);
  if (constraint.kind == Kind::in_view_plane) return offset;
  return constraint.kind == Kind::along_axis ? along : offset - along;
}

DVec3 snapped(DVec3 offset, const ScreenProjection& projection, DVec3 anchor) {
  const double step = std::pow(10.0, std::ceil(std::log10(10 * projection.pixel_size_at(anchor))));
  return glm::round(offset / step) * step;
}

}  // namespace twinray::viewer
