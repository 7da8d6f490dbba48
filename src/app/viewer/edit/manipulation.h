#pragma once

#include "app/viewer/edit/document.h"
#include "app/viewer/edit/gizmo.h"

namespace twinray::viewer {

/// A move, a rotation or a scaling of some nodes in world space, as a gizmo or the keys G, R and S give it.
struct Manipulation {
  TransformMode mode = TransformMode::move;
  ScreenProjection projection;
  DVec3 anchor{0};  ///< The point that rotating and scaling leave in place.
  Axes axes{1};
  Constraint constraint;
  DVec3 amount{0};  ///< The offset, or the degrees or the factor in every component.

  /// Returns the amount for a cursor that has moved between two points, if that gives one. An angle goes on from the
  /// present amount, and so may be several turns.
  std::optional<DVec3> amount_for_drag(Vec2 from, Vec2 to, bool snaps) const;
  DVec3 amount_for_number(double number) const;

  /// Sets the nodes of `scene` to what this makes of those in `before`. Throws InputError.
  void apply(const Scene& before, const NodePaths& paths, Scene& scene) const;
};

/// Returns a node's own axes, without its scale or any shear.
Axes local_axes_of(const Scene& scene, const NodePath& path);

}  // namespace twinray::viewer
