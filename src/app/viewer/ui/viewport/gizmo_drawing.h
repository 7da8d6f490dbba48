#pragma once

#include "app/viewer/edit/gizmo.h"
#include "app/viewer/ui/common/theme.h"

namespace twinray::viewer {

void draw_gizmo(const Gizmo& gizmo, std::optional<Constraint> highlighted);

/// Draws a line through some points, with a dark edge that sets it off from any picture.
void draw_edged_line(std::span<const Vec2> points, ImU32 color, float width);

}  // namespace twinray::viewer
