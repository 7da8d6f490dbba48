#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/common/theme.h"
#include "app/viewer/ui/common/ui_context.h"

// Labels and controls that are drawn over the image.

namespace twinray::viewer {

/// Draws a chip: text on a dark rounded box. `pivot` says which point of the box goes at `place`: (0, 0) is its top
/// left, and (1, 1) its bottom right. Returns the box.
Rectangle draw_chip(Vec2 place, Vec2 pivot, std::string_view text, const char* icon = nullptr,
                    ImU32 icon_color = color::text, float width = infinity);

/// Draws the labels of a comparison: each side's name and speed, the result, and the heat map's legend. Returns the
/// height that they take at the bottom.
float draw_comparison(const Frame& frame, const Rectangle& viewport, bool shows_heat_map);

/// Draws the line between the two sides of a comparison, with its grip.
void draw_split(const Rectangle& image_area, float split, bool is_highlighted);

/// Draws the notices, stacked up from the bottom left. Returns the one under the cursor, if any.
Notice* draw_notices(Notices& notices, const Rectangle& area);

/// Draws a message in a panel or a dialog, after the icon of its severity.
void draw_message(Severity severity, std::string_view message);

}  // namespace twinray::viewer
