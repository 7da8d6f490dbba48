#pragma once

#include "app/viewer/edit/gizmo.h"
#include "app/viewer/ui/ui_context.h"

namespace twinray::viewer {

/// Moves the selected node: by a drag on the gizmo, or after the Move command by the cursor until a click.
class MoveTool {
 public:
  /// Draws the gizmo at the anchor and acts on this frame's input. Returns whether that input was for the tool.
  bool update(UiContext& ui, const ScreenProjection& projection, DVec3 anchor, bool is_hovered);

  /// Where it is, as when the selection has gone.
  void let_go() { move_.reset(); }

  bool is_moving() const { return move_.has_value(); }

  /// How far the node has been moved, and how to go on.
  std::string hint() const;

 private:
  struct Move {
    Snapshot before;  ///< Each position is worked out from this, so that rounding does not add up.
    Snapshot latest;
    ScreenProjection projection;
    DVec3 anchor;
    Constraint constraint;
    bool is_drag;
    std::optional<Vec2> start;  ///< Absent until the cursor is over the viewport.
    DVec3 offset{0};
  };

  void follow_cursor(Workspace& workspace, bool is_hovered);
  void take_keys(const Input& input);

  std::optional<Move> move_;
};

}  // namespace twinray::viewer
