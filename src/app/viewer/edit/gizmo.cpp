#include "app/viewer/edit/gizmo.h"

#include <glm/common.hpp>

namespace twinray::viewer {
namespace {

using Kind = Constraint::Kind;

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
DVec3 drag_normal(const ScreenProjection& projection, DVec3 anchor, Kind kind, DVec3 axis) {
  switch (kind) {
    case Kind::along_axis: return glm::cross(axis, glm::cross(projection.direction_to(anchor), axis));
    case Kind::in_plane: return axis;
    case Kind::in_view_plane: break;
  }
  return projection.view.forward;
}

/// Returns points on the half of the unit circle around an axis that is nearer to the camera, or on all of it if that
/// is seen from nearly above.
std::vector<DVec3> near_arc(const Axes& axes, int axis, DVec3 view_direction) {
  constexpr int segments = 48;
  const DVec3 u = axes[(axis + 1) % 3];
  const DVec3 v = axes[(axis + 2) % 3];
  const double nearest = std::atan2(-glm::dot(view_direction, v), -glm::dot(view_direction, u));
  const double span = std::numbers::pi * (abs(glm::dot(view_direction, axes[axis])) > 0.95 ? 2 : 1);
  std::vector<DVec3> points;
  for (int step = 0; step <= segments; ++step) {
    const double angle = nearest + span * (static_cast<double>(step) / segments - 0.5);
    points.push_back(u * std::cos(angle) + v * std::sin(angle));
  }
  return points;
}

}  // namespace

float distance_to_line(Vec2 point, std::span<const Vec2> line) {
  float nearest = infinity;
  for (size_t end = 1; end < line.size(); ++end) {
    const Vec2 start = line[end - 1];
    const Vec2 along = line[end] - start;
    const float fraction = clamp(glm::dot(point - start, along) / max(glm::dot(along, along), 1e-6f), 0.0f, 1.0f);
    nearest = min(nearest, glm::distance(point, start + along * fraction));
  }
  return nearest;
}

std::optional<Gizmo> Gizmo::at(DVec3 anchor, const ScreenProjection& projection, float length, TransformMode mode,
                               const Axes& axes) {
  const std::optional<Vec2> center = projection.to_window(anchor);
  if (!center) return std::nullopt;
  Gizmo gizmo{.mode = mode,
              .center = *center,
              .radius = (mode == TransformMode::move ? 0.12f : 1.2f) * length,
              .reach = 0.085f * length};

  const double size = length * projection.pixel_size_at(anchor);
  const auto point = [&](DVec3 offset) { return projection.to_window(anchor + offset * size).value_or(*center); };
  const DVec3 view_direction = projection.direction_to(anchor);
  for (int axis = 0; axis < 3; ++axis) {
    const double cosine = abs(glm::dot(view_direction, axes[axis]));
    if (mode == TransformMode::rotate) {
      if (cosine < 0.05) continue;
      Arc& arc = gizmo.arcs.emplace_back(Arc{axis});
      for (const DVec3 offset : near_arc(axes, axis, view_direction)) arc.points.push_back(point(offset));
      continue;
    }
    if (cosine < 0.98) gizmo.arrows.push_back({axis, point(0.2 * axes[axis]), point(axes[axis])});
    if (cosine > 0.25) {
      const auto corner = [&](double u, double v) {
        return point(u * axes[(axis + 1) % 3] + v * axes[(axis + 2) % 3]);
      };
      gizmo.planes.push_back({axis, {corner(0.35, 0.35), corner(0.55, 0.35), corner(0.55, 0.55), corner(0.35, 0.55)}});
    }
  }
  return gizmo;
}

std::optional<Constraint> Gizmo::handle_at(Vec2 cursor) const {
  const float beyond_ring = glm::distance(cursor, center) - radius;
  if (mode == TransformMode::move ? beyond_ring <= 0 : abs(beyond_ring) < reach) return Constraint{};
  std::optional<Constraint> nearest;
  float nearest_distance = reach;
  const auto consider = [&](int axis, std::span<const Vec2> line) {
    if (const float distance = distance_to_line(cursor, line); distance < nearest_distance) {
      nearest = {Kind::along_axis, axis};
      nearest_distance = distance;
    }
  };
  for (const Arrow& arrow : arrows) consider(arrow.axis, std::array{arrow.tail, arrow.tip});
  for (const Arc& arc : arcs) consider(arc.axis, arc.points);
  for (const Plane& plane : planes) {
    if (is_inside(cursor, plane.corners)) return Constraint{Kind::in_plane, plane.axis};
  }
  return nearest;
}

std::optional<DVec3> drag_offset(const ScreenProjection& projection, DVec3 anchor, Constraint constraint, Vec2 from,
                                 Vec2 to, const Axes& axes) {
  const DVec3 axis = axes[constraint.axis];
  const DVec3 normal = drag_normal(projection, anchor, constraint.kind, axis);
  const auto on_plane = [&](Vec2 cursor) -> std::optional<DVec3> {
    const auto [origin, direction] = projection.ray_at(cursor);
    const double distance = glm::dot(anchor - origin, normal) / glm::dot(direction, normal);
    return distance > 0 && is_finite(distance) ? std::optional(origin + direction * distance) : std::nullopt;
  };
  const std::optional<DVec3> start = on_plane(from);
  const std::optional<DVec3> end = on_plane(to);
  if (!start || !end) return std::nullopt;

  // With the world's axes, the constrained coordinates come out as exact zeros.
  const DVec3 offset = *end - *start;
  const DVec3 along = axis * glm::dot(offset, axis);
  if (constraint.kind == Kind::in_view_plane) return offset;
  return constraint.kind == Kind::along_axis ? along : offset - along;
}

DVec3 snapped(DVec3 offset, const ScreenProjection& projection, DVec3 anchor) {
  const double step = std::pow(10.0, std::ceil(std::log10(10 * projection.pixel_size_at(anchor))));
  return glm::round(offset / step) * step;
}

}  // namespace twinray::viewer
