#pragma once

#include <array>
#include <vector>

#include "app/viewer/edit/projection.h"

namespace twinray::viewer {

/// The line or plane to which a move is restricted.
struct Constraint {
  enum class Kind : uint8_t {
    along_axis,
    in_plane,  ///< In the plane of the other two axes.
    in_view_plane,
  };

  Kind kind = Kind::in_view_plane;
  int axis = 0;  ///< A world axis: 0, 1 or 2.

  bool operator==(const Constraint&) const = default;
};

/// The move gizmo in window coordinates. Arrows seen end on and planes seen edge on cannot be dragged, and are left
/// out.
struct Gizmo {
  struct Arrow {
    int axis;
    Vec2 tail, tip;
  };

  struct Plane {
    int axis;
    std::array<Vec2, 4> corners;
  };

  Vec2 center;
  float radius;  ///< The radius of the ring in the middle, which moves in the view plane.
  std::vector<Arrow> arrows;
  std::vector<Plane> planes;

  /// Lays out a gizmo whose arrows are about `length` pixels long. Returns nothing if the anchor is behind the camera.
  static std::optional<Gizmo> at(DVec3 anchor, const ScreenProjection& projection, float length);

  std::optional<Constraint> handle_at(Vec2 cursor) const;
};

/// Returns the world-space offset that keeps the anchor under a cursor that moves from `from` to `to`. Returns nothing
/// if the cursor is past the horizon of the line or the plane.
std::optional<DVec3> drag_offset(const ScreenProjection& projection, DVec3 anchor, Constraint constraint, Vec2 from,
                                 Vec2 to);

/// Rounds an offset to multiples of the power of ten that covers from 10 to 100 pixels at the anchor.
DVec3 snapped(DVec3 offset, const ScreenProjection& projection, DVec3 anchor);

}  // namespace twinray::viewer
