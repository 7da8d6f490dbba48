#pragma once

#include "app/viewer/gl/canvas.h"
#include "app/viewer/ui/viewport/light_tool.h"
#include "app/viewer/ui/viewport/navigator.h"
#include "app/viewer/ui/viewport/transform_tool.h"

namespace twinray::viewer {

/// The panel that shows the image and handles the mouse over it.
class Viewport {
 public:
  /// Uploads the workspace's new frame to OpenGL.
  void load_frame(Workspace& workspace);

  void draw(UiContext& ui, const Rectangle& area);

  /// Whether a move or a flight is using the keyboard, so that shortcuts must not run.
  bool captures_keyboard() const {
    return transform_tool_.is_active() || light_tool_.is_active() || navigator_.is_flying();
  }

  /// Whether the view can change with no event.
  bool is_animated() const { return navigator_.is_flying(); }

 private:
  /// Updates the light markers, the outline and the gizmo's anchor, if the scene or the selection has changed.
  void sync_with(const Document& document);

  /// Draws the image and its overlays. Returns the height that the overlays take at the bottom.
  float draw_frame(UiContext& ui, const Frame& frame, const Rectangle& area, bool is_hovered);
  void begin_any_drag();

  /// Moves the view by a drag. A click selects, traces a pixel or creases an edge.
  void navigate_or_click(UiContext& ui, const ScreenProjection& projection, bool is_hovered);

  /// Draws and drags the comparison's split. Returns whether it used the mouse.
  bool update_split(UiContext& ui, const Rectangle& image_area, bool is_hovered);

  /// Draws the region, and runs the tool that waits for a click or a drag. Returns whether there is one.
  bool update_waiting_tool(UiContext& ui, const Rectangle& image_area, bool is_hovered);

  gl::Canvas canvas_;
  bool has_image_ = false;
  bool has_reported_interop_ = false;

  Navigator navigator_;
  TransformTool transform_tool_;
  LightTool light_tool_;
  std::optional<Vec2> region_start_;  ///< In fractions of the image.
  bool is_dragging_split_ = false;
  bool is_over_notice_ = false;

  Revision synced_revision_ = 0;
  NodePaths synced_selection_;
  DVec3 anchor_{0};  ///< The middle of the selection.
};

}  // namespace twinray::viewer
