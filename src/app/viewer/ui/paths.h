#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/desk.h"

// The paths of the pixel that was last clicked.

namespace twinray::viewer {

/// The inspector's list of them. Opening one singles it out.
void draw_paths_page(Desk& desk);

/// As lines over the picture. They stay where they are in the world as the view moves.
void draw_paths(const Desk& desk, const ScreenProjection& projection);

}  // namespace twinray::viewer
