#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/common/commands.h"

// The menu bar, the toolbar, the viewport's own bar, the timeline and the status bar.

namespace twinray::viewer {

void draw_menu_bar(UiContext& ui, const Rectangle& area);
void draw_toolbar(UiContext& ui, const Rectangle& area);
void draw_view_bar(UiContext& ui, const Rectangle& area);
void draw_timeline(UiContext& ui, const Rectangle& area);
void draw_status_bar(const UiContext& ui, const Rectangle& area);

/// Draws a menu's items into the menu or popup that is open.
void draw_menu_items(UiContext& ui, const Menu& menu);

}  // namespace twinray::viewer
