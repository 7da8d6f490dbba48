#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/common/ui_context.h"

namespace twinray::viewer {

/// Turns the mouse in the viewport into moves of the view.
class Navigator {
 public:
  /// Starts a drag, when a mouse button is pressed in the viewport.
  void begin_drag(int button);

  /// Applies this frame's input. Returns true for a click: the left button was released without a drag.
  bool update(UiContext& ui, const Rectangle& image_area, bool is_hovered);

  void release() { drag_.reset(); }

  bool is_flying() const { return drag_ && drag_->motion == Motion::fly; }

 private:
  enum class Motion : uint8_t { orbit, pan, zoom, fly };

  struct Drag {
    int button;
    Motion motion;
    Vec2 cursor;  ///< The cursor position that was last applied to the view.
    bool has_begun = false;
  };

  void follow_cursor(Workspace& workspace, const Rectangle& image_area);
  void fly_by_keys(UiContext& ui);

  std::optional<Drag> drag_;
  double flying_speed_ = 0.6;  ///< In multiples of the pivot distance per second.
};

}  // namespace twinray::viewer
