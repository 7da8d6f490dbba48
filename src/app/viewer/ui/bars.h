#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/commands.h"

// The strips above and below the picture.

namespace twinray::viewer {

void draw_menu_bar(UiContext& ui, const Rectangle& area);
void draw_toolbar(UiContext& ui, const Rectangle& area);
void draw_status_bar(const UiContext& ui, const Rectangle& area);

/// Into a menu that is open.
void draw_menu_items(UiContext& ui, const Menu& menu);

}  // namespace twinray::viewer
