#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/ui_context.h"

namespace twinray::viewer {

/// Turns the mouse in the viewport into moves of the view.
class Navigator {
 public:
  /// A button has gone down in the viewport.
  void begin_drag(int button);

  /// Once a frame. Returns whether the left button was released without having dragged.
  bool update(UiContext& ui, const Rectangle& picture, bool is_hovered);

  void let_go() { drag_.reset(); }

  bool is_flying() const { return drag_ && drag_->motion == Motion::fly; }

 private:
  enum class Motion : uint8_t { orbit, pan, zoom, fly };

  struct Drag {
    int button;
    Motion motion;
    Vec2 cursor;  ///< Where the view has followed it to.
    bool has_begun = false;
  };

  void follow_cursor(Workspace& workspace, const Rectangle& picture);
  void fly_by_keys(UiContext& ui);

  std::optional<Drag> drag_;
  double flying_speed_ = 0.6;  ///< In distances to the pivot a second.
};

}  // namespace twinray::viewer
