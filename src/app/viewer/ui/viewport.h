#pragma once

#include "app/viewer/gl/canvas.h"
#include "app/viewer/ui/move_tool.h"
#include "app/viewer/ui/navigator.h"

namespace twinray::viewer {

/// The panel with the picture, and all that the mouse does there.
class Viewport {
 public:
  /// Takes the workspace's new frame to OpenGL.
  void load_frame(Workspace& workspace);

  void draw(UiContext& ui, const Rectangle& area);

  /// Whether it needs the keys to itself.
  bool is_engaged() const { return move_tool_.is_moving() || navigator_.is_flying(); }

  /// Whether the view can change with no event.
  bool is_animated() const { return navigator_.is_flying(); }

 private:
  /// Catches up with the scene and the selection.
  void survey(const Document& document);

  /// Returns the height that it has taken at the bottom.
  float draw_frame(UiContext& ui, const Frame& frame, const Rectangle& area, bool is_hovered);

  /// These return whether the mouse was for them.
  bool update_split(UiContext& ui, const Rectangle& picture, bool is_hovered);
  bool update_lights(Document& document, const ScreenProjection& projection, bool is_hovered) const;

  gl::Canvas canvas_;
  bool has_picture_ = false;
  bool has_told_of_interop_ = false;

  Navigator navigator_;
  MoveTool move_tool_;
  bool is_dragging_split_ = false;
  bool is_over_notice_ = false;

  Revision surveyed_ = 0;
  NodePath surveyed_selection_;
  DVec3 anchor_{0};  ///< The middle of the selection.
  std::vector<LightMarker> lights_;
};

}  // namespace twinray::viewer
