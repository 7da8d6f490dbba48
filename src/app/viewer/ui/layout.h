#pragma once

#include "app/viewer/edit/projection.h"

namespace twinray::viewer {

/// Where the panels lie. In a tiny window some are empty.
struct Layout {
  Rectangle menu_bar, toolbar, viewport, divider, tree, inspector, status_bar;

  static Layout of(Vec2 window, float scale) {
    Rectangle rest{Vec2(0), window};
    const auto cut = [&](Rectangle& from, int axis, float length, bool at_far_side) {
      Rectangle piece = from;
      piece.size[axis] = min(rint(length), from.size[axis]);
      from.size[axis] -= piece.size[axis];
      (at_far_side ? piece.corner[axis] : from.corner[axis]) += at_far_side ? from.size[axis] : piece.size[axis];
      return piece;
    };
    Layout layout;
    layout.menu_bar = cut(rest, 1, 28 * scale, false);
    layout.status_bar = cut(rest, 1, 28 * scale, true);
    layout.toolbar = cut(rest, 1, 40 * scale, false);
    layout.inspector = cut(rest, 0, min(360 * scale, 0.45f * window.x), true);
    layout.divider = cut(layout.inspector, 0, 2 * scale, false);
    layout.tree = cut(layout.inspector, 1, 0.33f * layout.inspector.size.y, false);
    layout.viewport = rest;
    return layout;
  }
};

}  // namespace twinray::viewer
