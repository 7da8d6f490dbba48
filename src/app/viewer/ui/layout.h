#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/workspace/preferences.h"

namespace twinray::viewer {

/// Where the panels lie. In a tiny window some are empty.
struct Layout {
  Rectangle menu_bar, toolbar, view_bar, viewport, timeline, tree, inspector, status_bar;
  Rectangle sidebar_edge, tree_edge;  ///< Dragging these resizes the panels.

  static constexpr float least_sidebar_width = 300;

  static Layout of(Vec2 window, float scale, PanelSizes sizes = {}, bool has_timeline = false) {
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
    layout.inspector = cut(rest, 0, min(max(sizes.sidebar_width, least_sidebar_width) * scale, 0.5f * window.x), true);
    layout.sidebar_edge = cut(layout.inspector, 0, 4 * scale, false);
    layout.tree = cut(layout.inspector, 1, clamp(sizes.tree_fraction, 0.12f, 0.8f) * layout.inspector.size.y, false);
    layout.tree_edge = cut(layout.inspector, 1, 4 * scale, false);
    layout.view_bar = cut(rest, 1, 34 * scale, false);
    if (has_timeline) layout.timeline = cut(rest, 1, 86 * scale, true);
    layout.viewport = rest;
    return layout;
  }
};

}  // namespace twinray::viewer
