#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/theme.h"

// Pieces of the interface. Whatever takes a std::string_view shows it as it is: Dear ImGui's own functions would take
// a `%s` in a user's name for a format, and cut the name at `##`.

namespace twinray::viewer {

/// A fixed part of the window. It is drawn only if it has any area.
void panel(const char* id, const Rectangle& area, ImU32 background, Vec2 padding, const std::function<void()>& draw,
           ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);

/// In the middle of the window, which takes no input meanwhile. `draw` returns whether it is still needed.
void dialog(const char* id, std::string_view title, float width, const std::function<bool()>& draw);

Vec2 size_of(std::string_view text);
void text(std::string_view text, ImU32 color = color::text);
void wrapped_text(std::string_view words, ImU32 color = color::quiet_text);
void heading(std::string_view words);

/// Begins a group of rows.
void section(std::string_view title);

/// At a place of its own, cut short with an ellipsis if it is wider than `width`.
void paint_text(Vec2 corner, std::string_view text, ImU32 color, float width = infinity);

/// For the last item.
void tooltip(std::string_view words);

/// A width of 0 fits the label.
bool button(std::string_view label, bool is_highlighted = false, float width = 0);

/// Buttons side by side, of which one is chosen. Returns the one that was clicked.
std::optional<size_t> segments(std::initializer_list<std::string_view> labels, size_t chosen, float width = 0);

/// A drop-down list of the next item's width. Returns the item that was clicked.
std::optional<size_t> drop_down(const char* id, std::string_view shown, size_t count,
                                const std::function<std::string(size_t)>& label_of, std::optional<size_t> chosen);

}  // namespace twinray::viewer
