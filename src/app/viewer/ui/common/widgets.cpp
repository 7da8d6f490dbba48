#include "app/viewer/ui/common/widgets.h"

#include <imgui_internal.h>

#include <algorithm>

namespace twinray::viewer {
namespace {

bool painted_button(std::string_view label, bool is_highlighted, float width, ImDrawFlags corners) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const Vec2 corner = ImGui::GetCursorScreenPos();
  const Vec2 size(width > 0 ? width : rint(text_size(label).x + 2.5f * style.FramePadding.x), ImGui::GetFrameHeight());
  ImGui::PushID(std::string(label).c_str());
  const bool is_clicked = ImGui::InvisibleButton("button", size);
  ImGui::PopID();

  const bool is_hovered = ImGui::IsItemHovered();
  const ImU32 plain = is_hovered ? color::control_hovered : color::control;
  const ImU32 highlighted = is_hovered ? color::accent_hovered : color::accent;
  ImGui::GetWindowDrawList()->AddRectFilled(
      corner, corner + size, ImGui::GetColorU32(is_highlighted ? highlighted : plain), style.FrameRounding, corners);
  paint_text(corner + Vec2(max(floor((size.x - text_size(label).x) / 2), 0.0f), style.FramePadding.y), label,
             color::text, size.x);
  return is_clicked;
}

}  // namespace

void panel(const char* id, const Rectangle& area, ImU32 background, Vec2 padding, const std::function<void()>& draw,
           ImGuiWindowFlags flags) {
  if (area.is_empty()) return;
  ImGui::SetNextWindowPos(area.corner);
  ImGui::SetNextWindowSize(area.size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
  const bool is_visible =
      ImGui::Begin(id, nullptr,
                   flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                       ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(3);
  if (is_visible) draw();
  ImGui::End();
}

void dialog(const char* id, std::string_view title, float width, const std::function<bool()>& draw) {
  const Vec2 window = ImGui::GetIO().DisplaySize;
  if (!ImGui::IsPopupOpen(id)) ImGui::OpenPopup(id);
  // Once it has appeared its top stays, so that rows do not move from under the cursor when others come or go.
  const ImGuiWindow* shown = ImGui::FindWindowByName(id);
  const bool has_appeared = shown != nullptr && shown->WasActive && !shown->Appearing && !shown->Hidden;
  if (has_appeared) {
    const float top = clamp(shown->Pos.y, 0.0f, max(window.y - shown->Size.y, 0.0f));
    ImGui::SetNextWindowPos({window.x / 2, top}, ImGuiCond_Always, {0.5f, 0});
  } else {
    ImGui::SetNextWindowPos(window / 2.0f, ImGuiCond_Always, {0.5f, 0.5f});
  }
  ImGui::SetNextWindowSize({min(width, window.x), 0});
  ImGui::SetNextWindowSizeConstraints({0, 0}, window);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, scaled(20, 16));
  ImGui::PushStyleColor(ImGuiCol_PopupBg, color::panel);
  const bool is_open = ImGui::BeginPopupModal(
      id, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  if (!is_open) return;
  heading(title);
  ImGui::Spacing();
  if (!draw()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

Vec2 text_size(std::string_view text) { return ImGui::CalcTextSize(std::string(text).c_str()); }

void text(std::string_view text, ImU32 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(std::string(text).c_str());
  ImGui::PopStyleColor();
}

void wrapped_text(std::string_view words, ImU32 color) {
  ImGui::PushTextWrapPos();
  text(words, color);
  ImGui::PopTextWrapPos();
}

void heading(std::string_view words) {
  ImGui::PushFont(heading_font());
  text(words);
  ImGui::PopFont();
}

void section(std::string_view title) {
  if (ImGui::GetCursorPosY() > 2 * ImGui::GetStyle().WindowPadding.y) {
    ImGui::Dummy(scaled(0, 1));
    ImGui::Separator();
    ImGui::Dummy(scaled(0, 0));
  }
  heading(title);
}

void paint_text(Vec2 corner, std::string_view text, ImU32 color, float width) {
  std::string shown(text);
  std::ranges::replace(shown, '\n', ' ');
  if (text_size(shown).x > width) {
    const char* cut = nullptr;
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), max(width - text_size("…").x, 1.0f), 0, shown.c_str(),
                                    nullptr, &cut);
    shown = shown.substr(0, cut - shown.data()) + "…";
  }
  ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(color), shown.c_str());
}

void tooltip(std::string_view words) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(scaled(400));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

bool button(std::string_view label, bool is_highlighted, float width) {
  return painted_button(label, is_highlighted, width, ImDrawFlags_RoundCornersAll);
}

std::optional<size_t> segmented_buttons(std::initializer_list<std::string_view> labels, size_t chosen, float width) {
  std::optional<size_t> clicked;
  const float gap = scaled(1);
  const float each = floor((width + gap) / static_cast<float>(labels.size())) - gap;
  ImGui::BeginGroup();
  for (size_t index = 0; const std::string_view label : labels) {
    ImDrawFlags corners = index == 0 ? ImDrawFlags_RoundCornersLeft : ImDrawFlags_RoundCornersNone;
    if (index + 1 == labels.size()) corners = ImDrawFlags_RoundCornersRight;
    if (index > 0) ImGui::SameLine(0, gap);
    if (painted_button(label, index == chosen, each, corners)) clicked = index;
    ++index;
  }
  ImGui::EndGroup();
  return clicked;
}

bool tool_button(std::string_view label, bool is_on, std::string_view purpose) {
  const bool is_clicked = button(label, is_on, text_size(label).x < scaled(20) ? scaled(28) : 0);
  tooltip(purpose);
  return is_clicked;
}

bool fold(std::string_view title) {
  return ImGui::TreeNodeEx(std::string(title).c_str(),
                           ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
}

void unfold_at_first(std::string_view title) {
  ImGui::GetStateStorage()->GetIntRef(ImGui::GetID(std::string(title).c_str()), 1);
}

void paint_texture(uint32_t name, const Rectangle& area, float rounding) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Dear ImGui takes a texture's name as a pointer.
  auto* const texture = reinterpret_cast<ImTextureID>(uintptr_t{name});
  ImGui::GetWindowDrawList()->AddImageRounded(texture, area.corner, area.far_corner(), {0, 0}, {1, 1}, IM_COL32_WHITE,
                                              rounding);
}

bool list_item(size_t index, std::string_view label, bool is_chosen, float least_width, const PaintItem& paint) {
  const Vec2 corner = ImGui::GetCursorScreenPos();
  const float height = paint ? scaled(32) : ImGui::GetFontSize();
  const float indent = paint ? height + scaled(8) : 0;
  ImGui::PushID(static_cast<int>(index));
  const bool is_clicked =
      ImGui::Selectable("##item", is_chosen, 0, {max(indent + text_size(label).x, least_width), height});
  ImGui::PopID();
  if (paint && ImGui::IsItemVisible()) paint(index, {corner, Vec2(height)});
  paint_text(corner + Vec2(indent, floor((height - ImGui::GetFontSize()) / 2)), label, color::text);
  return is_clicked;
}

std::optional<size_t> drop_down(const char* id, std::string_view shown, size_t count,
                                const std::function<std::string(size_t)>& label_of, std::optional<size_t> chosen,
                                const PaintItem& paint) {
  const Vec2 padding = ImGui::GetStyle().FramePadding;
  const Vec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::CalcItemWidth();
  std::optional<size_t> clicked;
  ImGui::PushID(id);
  if (ImGui::BeginCombo("##list", nullptr, ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge)) {
    for (size_t index = 0; index < count; ++index) {
      if (list_item(index, label_of(index), index == chosen, width - 2 * padding.x, paint)) clicked = index;
      if (index == chosen) ImGui::SetItemDefaultFocus();
    }
    ImGui::EndCombo();
  }
  ImGui::PopID();
  const float arrow = width - scaled(20);
  paint_text(corner + padding, shown, color::text, arrow - padding.x);
  paint_text(corner + Vec2(arrow, padding.y), icon::open, color::quiet_text);
  return clicked;
}

}  // namespace twinray::viewer
