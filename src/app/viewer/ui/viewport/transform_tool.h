#pragma once

#include "app/viewer/edit/manipulation.h"
#include "app/viewer/ui/common/ui_context.h"

namespace twinray::viewer {

/// Moves, rotates or scales the selection by a drag on the gizmo. After one of the commands of those names, it follows
/// the cursor or a typed number until a click.
class TransformTool {
 public:
  /// Draws the gizmo at the anchor and acts on this frame's input. Returns whether that input was for the tool.
  bool update(UiContext& ui, const ScreenProjection& projection, DVec3 anchor, bool is_hovered);

  /// Ends any gesture and leaves the nodes where they are.
  void release() { gesture_.reset(); }

  bool is_active() const { return gesture_.has_value(); }

  /// Returns a line of text with the amount so far and the keys that apply.
  std::string hint() const;

 private:
  struct Gesture {
    Snapshot before;  ///< Each result is computed from this scene, so that rounding errors do not add up.
    Snapshot latest;
    Manipulation manipulation;
    Axes local_axes;
    bool is_local;
    bool is_drag;
    /// The cursor's first position. It is absent until the cursor is over the viewport.
    std::optional<Vec2> start;
    std::string typed;
    bool is_constraint_new = false;
  };

  void begin(UiContext& ui, const Manipulation& manipulation, const Axes& local_axes, bool is_hovered);
  void take_keys(const UiContext& ui);
  void follow_input(Workspace& workspace, bool is_hovered);

  std::optional<Gesture> gesture_;
};

}  // namespace twinray::viewer
