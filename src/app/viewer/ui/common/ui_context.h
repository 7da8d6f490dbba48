#pragma once

#include "app/viewer/ui/platform/input.h"
#include "app/viewer/workspace/workspace.h"

namespace twinray::viewer {

enum class TransformMode : uint8_t { move, rotate, scale };

/// What the panels share: the workspace, this frame's input, and the state that only the interface needs.
struct UiContext {
  Workspace& workspace;
  const Input& input;

  bool shows_overlays = true;  ///< Whether the outline, the gizmo and the light markers are drawn.
  bool shows_difference = false;
  bool shows_shortcuts = false;
  float split = 0.5f;

  bool traces_pixels = false;  ///< A click lists a pixel's paths, and does not select.
  std::optional<uint32_t> highlighted_path;

  // Requests and text that one panel leaves for another.
  bool wants_add_menu = false;
  std::optional<TransformMode> wanted_transform;
  std::string pixel_readout;
};

}  // namespace twinray::viewer
