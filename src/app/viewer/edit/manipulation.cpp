#include "app/viewer/edit/manipulation.h"

#include "app/viewer/edit/assembly.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/edit/scene_queries.h"
#include "scene/query/turntable.h"

namespace twinray::viewer {
namespace {

DVec3 pole_of(const Manipulation& rotation) {
  return rotation.constraint.kind == Constraint::Kind::in_view_plane ? -rotation.projection.view.forward
                                                                     : rotation.axes[rotation.constraint.axis];
}

Affine change_by(const Manipulation& manipulation) {
  const auto& [mode, projection, anchor, axes, constraint, amount] = manipulation;
  if (mode == TransformMode::move) return {.translation = amount};
  if (mode == TransformMode::rotate) return turn_about(anchor, pole_of(manipulation), amount.x);
  DVec3 factors = amount;
  for (int axis = 0; axis < 3 && constraint.kind != Constraint::Kind::in_view_plane; ++axis) {
    if ((axis == constraint.axis) != (constraint.kind == Constraint::Kind::along_axis)) factors[axis] = 1;
  }
  const glm::dmat3 linear = axes * Affine::scaling(factors).linear * glm::transpose(axes);
  return {linear, anchor - linear * anchor};
}

}  // namespace

std::optional<DVec3> Manipulation::amount_for_drag(Vec2 from, Vec2 to, bool snaps) const {
  if (mode == TransformMode::move) {
    const std::optional<DVec3> offset = drag_offset(projection, anchor, constraint, from, to, axes);
    return offset && snaps ? axes * snapped(glm::transpose(axes) * *offset, projection, anchor) : offset;
  }

  const std::optional<Vec2> center = projection.to_window(anchor);
  if (!center || *center == from || *center == to) return std::nullopt;
  from -= *center;
  to -= *center;
  const auto rounded = [&](double value, double step) {
    return DVec3(snaps ? step * std::round(value / step) : value);
  };
  if (mode == TransformMode::scale) return rounded(glm::length(to) / glm::length(from), 0.1);
  // The window's Y points down, and a positive angle is counter-clockwise from the tip of its axis.
  double angle = std::atan2(from.y * to.x - from.x * to.y, glm::dot(from, to)) * 180 / std::numbers::pi;
  if (glm::dot(projection.direction_to(anchor), pole_of(*this)) > 0) angle = -angle;
  return rounded(angle + 360 * std::round((amount.x - angle) / 360), 15);
}

DVec3 Manipulation::amount_for_number(double number) const {
  if (mode != TransformMode::move) return DVec3(number);
  if (constraint.kind == Constraint::Kind::in_plane)
    return (axes[(constraint.axis + 1) % 3] + axes[(constraint.axis + 2) % 3]) * number;
  return axes[constraint.axis] * number;
}

void Manipulation::apply(const Scene& before, const NodePaths& paths, Scene& scene) const {
  const Affine change = change_by(*this);
  const bool does_nothing = amount == DVec3(mode == TransformMode::scale ? 1 : 0);
  for (const NodePath& path : outermost(paths)) {
    Node node = before.node(path.back());
    if (!does_nothing) {
      node.transform =
          mode == TransformMode::move
              ? translated_transform(before, path, amount)
              : transformed(before, path, change, pole_of(*this) * (mode == TransformMode::rotate ? amount.x : 0));
      // A light that is moved by itself stays aimed at its target.
      const Affine parent = world_from_parent(before, path);
      if (mode == TransformMode::rotate || paths.size() > 1) move_target(node, parent.inverse() * change * parent);
    }
    scene.set_node(path.back(), std::move(node));
  }
}

Axes local_axes_of(const Scene& scene, const NodePath& path) {
  const glm::dmat3 own = world_from_node(scene, path).linear;
  const DVec3 x = glm::normalize(own[0]);
  const DVec3 z = glm::normalize(glm::cross(own[0], own[1]));
  return is_finite(Vec3(x + z)) ? Axes(x, glm::cross(z, x), z) : Axes(1);
}

}  // namespace twinray::viewer
