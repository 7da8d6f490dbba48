#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/common/theme.h"

// Basic widgets. Those that take a std::string_view show it literally, whereas Dear ImGui's own functions would take a
// `%s` in a user's name for a format, and cut the name at `##`.

namespace twinray::viewer {

/// Draws a panel in a fixed part of the window, unless its area is empty.
void panel(const char* id, const Rectangle& area, ImU32 background, Vec2 padding, const std::function<void()>& draw,
           ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);

/// Draws a modal dialog in the middle of the window. `draw` returns whether the dialog stays open.
void dialog(const char* id, std::string_view title, float width, const std::function<bool()>& draw);

Vec2 text_size(std::string_view text);
void text(std::string_view text, ImU32 color = color::text);
void wrapped_text(std::string_view words, ImU32 color = color::quiet_text);
void heading(std::string_view words);

/// Begins a group of rows.
void section(std::string_view title);

/// Draws text at a position outside the layout, cut short with an ellipsis if it is wider than `width`.
void paint_text(Vec2 corner, std::string_view text, ImU32 color, float width = infinity);

/// Gives the last item a tooltip.
void tooltip(std::string_view words);

/// Draws a button, and returns whether it was clicked. A width of 0 fits the label.
bool button(std::string_view label, bool is_highlighted = false, float width = 0);

/// Draws buttons side by side, of which one is chosen. Returns the index of the one that was clicked.
std::optional<size_t> segmented_buttons(std::initializer_list<std::string_view> labels, size_t chosen, float width = 0);

/// Draws a button with a tooltip, which is highlighted while it is on. An icon gets a square one.
bool tool_button(std::string_view label, bool is_on, std::string_view purpose);

/// Draws a heading that folds away the rows below it. Returns whether those show.
bool fold(std::string_view title);

/// Has the fold of this title start open. It does nothing once the user has opened or closed that.
void unfold_at_first(std::string_view title);

/// Draws an OpenGL texture outside the layout.
void paint_texture(uint32_t name, const Rectangle& area, float rounding = 0);

/// Paints a picture for an item of a list.
using PaintItem = std::function<void(size_t index, const Rectangle& area)>;

/// Draws an item of a list or a menu, with any picture before its label. Returns whether it was clicked.
bool list_item(size_t index, std::string_view label, bool is_chosen, float least_width, const PaintItem& paint = {});

/// Draws a drop-down list of the next item's width. Returns the index of the item that was clicked.
std::optional<size_t> drop_down(const char* id, std::string_view shown, size_t count,
                                const std::function<std::string(size_t)>& label_of, std::optional<size_t> chosen,
                                const PaintItem& paint = {});

}  // namespace twinray::viewer
