#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/ui_context.h"

// The paths of the pixel that was last clicked.

namespace twinray::viewer {

/// The inspector's list of them. Opening one singles it out.
void draw_paths_page(UiContext& ui);

/// As lines over the picture. They stay where they are in the world as the view moves.
void draw_paths(const UiContext& ui, const ScreenProjection& projection);

}  // namespace twinray::viewer
