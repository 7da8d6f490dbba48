#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/theme.h"
#include "app/viewer/ui/ui_context.h"

// What is written over the picture.

namespace twinray::viewer {

/// Text on a dark plate. `pivot` says which of its points goes at the place: (0, 0) is its top left, and (1, 1) its
/// bottom right. Returns the plate.
Rectangle draw_chip(Vec2 place, Vec2 pivot, std::string_view text, const char* icon = nullptr,
                    ImU32 icon_color = color::text, float width = infinity);

/// Each side's name and speed, the verdict, and the key to the heat map. Returns the height taken at the bottom.
float draw_comparison(const Frame& frame, const Rectangle& viewport, bool shows_heat_map);

/// The line between the two sides, with its grip.
void draw_split(const Rectangle& picture, float split, bool is_lit);

/// Stacked up from the bottom left. Returns the one under the cursor, if any.
Notice* draw_notices(Notices& notices, const Rectangle& area);

/// An icon and its colour.
std::pair<const char*, ImU32> badge_of(Severity severity);

}  // namespace twinray::viewer
