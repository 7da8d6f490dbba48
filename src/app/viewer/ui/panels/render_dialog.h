#pragma once

#include "app/viewer/ui/common/ui_context.h"

namespace twinray::viewer {

/// Draws the choices for the final render or, while that runs, its progress.
void draw_render_dialog(UiContext& ui);

}  // namespace twinray::viewer
