#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/common/ui_context.h"

// Shows the traced paths of the pixel that was last clicked.

namespace twinray::viewer {

/// Draws the inspector's list of paths. Opening one highlights it in the viewport.
void draw_paths_page(UiContext& ui);

/// Draws the paths as lines over the image. They stay fixed in world space as the view moves.
void draw_paths(const UiContext& ui, const ScreenProjection& projection);

}  // namespace twinray::viewer
