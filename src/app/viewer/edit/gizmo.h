#pragma once

#include <array>
#include <span>
#include <vector>

#include "app/viewer/edit/projection.h"
#include "base/math/affine.h"

namespace twinray::viewer {

enum class TransformMode : uint8_t { move, rotate, scale };

/// Three orthonormal directions in the world, as columns.
using Axes = glm::dmat3;

/// The line or plane to which a move or a scaling is restricted. A rotation is about the axis, or the line of sight.
struct Constraint {
  enum class Kind : uint8_t {
    along_axis,
    in_plane,  ///< In the plane of the other two axes.
    in_view_plane,
  };

  Kind kind = Kind::in_view_plane;
  int axis = 0;  ///< An index into the gizmo's Axes.

  bool operator==(const Constraint&) const = default;
};

/// The gizmo in window coordinates. Arrows seen end on, and planes and arcs seen edge on, cannot be dragged and are
/// left out.
struct Gizmo {
  struct Arrow {
    int axis;
    Vec2 tail, tip;
  };

  struct Plane {
    int axis;
    std::array<Vec2, 4> corners;
  };

  /// The part of the circle around an axis that faces the camera.
  struct Arc {
    int axis;
    std::vector<Vec2> points;
  };

  TransformMode mode;
  Vec2 center;
  float radius;  ///< Of the ring that has no axis. It lies in the middle for a move, and otherwise around the rest.
  float reach;   ///< How near the cursor must come to a line.
  std::vector<Arc> arcs;
  std::vector<Arrow> arrows;
  std::vector<Plane> planes;

  /// Lays out a gizmo whose arrows are about `length` pixels long. Returns nothing if the anchor is behind the camera.
  static std::optional<Gizmo> at(DVec3 anchor, const ScreenProjection& projection, float length,
                                 TransformMode mode = TransformMode::move, const Axes& axes = Axes(1));

  std::optional<Constraint> handle_at(Vec2 cursor) const;
};

/// Returns the distance from a point to the nearest of the segments that join some others.
float distance_to_line(Vec2 point, std::span<const Vec2> line);

/// Returns the world-space offset that keeps the anchor under a cursor that moves from `from` to `to`. Returns nothing
/// if the cursor is past the horizon of the line or the plane.
std::optional<DVec3> drag_offset(const ScreenProjection& projection, DVec3 anchor, Constraint constraint, Vec2 from,
                                 Vec2 to, const Axes& axes = Axes(1));

/// Rounds an offset to multiples of the power of ten that covers from 10 to 100 pixels at the anchor.
DVec3 snapped(DVec3 offset, const ScreenProjection& projection, DVec3 anchor);

}  // namespace twinray::viewer
