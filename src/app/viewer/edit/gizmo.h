#pragma once

#include <array>
#include <vector>

#include "app/viewer/edit/projection.h"

namespace twinray::viewer {

/// What a move is held to.
struct Constraint {
  enum class Kind : uint8_t {
    along_axis,
    across_axis,  ///< In the plane of the other two.
    across_view,
  };

  Kind kind = Kind::across_view;
  int axis = 0;  ///< Of the world.

  bool operator==(const Constraint&) const = default;
};

/// The move gizmo as it lies in the window. Parts that are seen end on or edge on cannot be dragged, and are left out.
struct Gizmo {
  struct Arrow {
    int axis;
    Vec2 tail, tip;
  };

  struct Tile {
    int axis;
    std::array<Vec2, 4> corners;
  };

  Vec2 center;
  float radius;  ///< Of the ring in the middle, which moves across the view.
  std::vector<Arrow> arrows;
  std::vector<Tile> tiles;

  /// With arrows of about this many pixels. Absent if the anchor is behind the camera.
  static std::optional<Gizmo> at(DVec3 anchor, const ScreenProjection& projection, float length);

  std::optional<Constraint> handle_at(Vec2 cursor) const;
};

/// The move in the world that keeps the anchor under a cursor that goes from one point to another. Absent where the
/// cursor is past the horizon of the line or the plane.
std::optional<DVec3> drag_offset(const ScreenProjection& projection, DVec3 anchor, Constraint constraint, Vec2 from,
                                 Vec2 to);

/// To whole multiples of the power of ten that covers from 10 to 100 pixels at the anchor.
DVec3 snapped(DVec3 offset, const ScreenProjection& projection, DVec3 anchor);

}  // namespace twinray::viewer
