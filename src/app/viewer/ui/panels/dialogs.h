#pragma once

#include "app/viewer/ui/common/ui_context.h"

namespace twinray::viewer {

/// Draws the first question that waits for an answer.
void draw_question(UiContext& ui);

void draw_shortcuts(UiContext& ui);

/// Draws a right-aligned row of buttons in a dialog. Returns the index of the one that was clicked.
std::optional<size_t> answer_buttons(const std::vector<std::string_view>& labels, bool has_default);

}  // namespace twinray::viewer
