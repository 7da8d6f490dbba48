#pragma once

#include "app/viewer/ui/common/ui_context.h"

namespace twinray::viewer {

/// Draws the polygons and the creases of the active node's shape, and makes a click add or remove a crease. The tool
/// ends if that node has no such shape.
void update_crease_tool(UiContext& ui, const ScreenProjection& projection, bool is_hovered, bool is_clicked);

}  // namespace twinray::viewer
