#pragma once

#include "app/viewer/edit/gizmo.h"
#include "app/viewer/edit/voxel_brush.h"
#include "app/viewer/gl/picture_cache.h"
#include "app/viewer/ui/platform/input.h"
#include "app/viewer/workspace/workspace.h"

namespace twinray::viewer {

/// A tool that waits for the next use of the left button in the viewport.
enum class WaitingTool : uint8_t { none, focus, region, crease };

/// What the panels share: the workspace, this frame's input, and the state that only the interface needs.
struct UiContext {
  Workspace& workspace;
  const Input& input;
  gl::PictureCache pictures;

  bool shows_overlays = true;  ///< Whether the outline, the gizmo and the lights are drawn.
  bool shows_difference = false;
  bool shows_shortcuts = false;
  bool shows_render_dialog = false;
  std::optional<bool> shows_timeline;  ///< By default it shows if the scene is animated.
  float split = 0.5f;

  TransformMode gizmo = TransformMode::move;
  bool uses_local_axes = false;
  bool locks_scale = true;   ///< Whether a change to one component of a scale changes the others in proportion.
  uint32_t curve_point = 0;  ///< The point of a mesh of curves that the inspector shows.
  uint32_t crease = 0;       ///< The crease that the inspector shows.
  VoxelBrush brush;
  WaitingTool waiting_tool = WaitingTool::none;

  bool traces_pixels = false;  ///< A click lists a pixel's paths, and does not select.
  std::optional<uint32_t> highlighted_path;

  // Requests and text that one panel leaves for another.
  bool wants_add_menu = false;
  bool wants_preset_menu = false;
  int wanted_scale_steps = 0;  ///< By how many quarters the interface is to grow.
  std::optional<TransformMode> wanted_transform;
  std::string pixel_readout;

  bool has_timeline() const { return shows_timeline ? *shows_timeline : has_animation(workspace.document.scene()); }
};

}  // namespace twinray::viewer
