#pragma once

#include "app/viewer/edit/gizmo.h"
#include "app/viewer/ui/common/ui_context.h"

namespace twinray::viewer {

/// Moves the selected node by a drag on the gizmo. After the Move, Rotate or Scale command, it follows the cursor or a
/// typed number until a click.
class MoveTool {
 public:
  /// Draws the gizmo at the anchor and acts on this frame's input. Returns whether that input was for the tool.
  bool update(UiContext& ui, const ScreenProjection& projection, DVec3 anchor, bool is_hovered);

  /// Ends any move and leaves the node where it is.
  void release() { move_.reset(); }

  bool is_moving() const { return move_.has_value(); }

  /// Returns a line of text with the offset so far and the keys that apply.
  std::string hint() const;

 private:
  struct Move {
    Snapshot before;  ///< Each position is computed from this scene, so that rounding errors do not add up.
    Snapshot latest;
    ScreenProjection projection;
    DVec3 anchor;
    Constraint constraint;
    bool is_drag;
    /// The cursor's first position. It is absent until the cursor is over the viewport.
    std::optional<Vec2> start;
    TransformMode mode;
    std::string typed;
    DVec3 amount{0};  ///< The offset, or the angle or the factor in every component.
    std::optional<Transform> applied;
  };

  /// Returns Move::amount for a position of the cursor, if that gives one.
  std::optional<DVec3> amount_at(Vec2 cursor) const;
  Transform transform_for(const NodePath& selection) const;

  void follow_cursor(Workspace& workspace, bool is_hovered);
  void take_keys(const Input& input);

  std::optional<Move> move_;
};

}  // namespace twinray::viewer
