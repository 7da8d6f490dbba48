#include "app/viewer/ui/fields/fields.h"

#include <imgui_internal.h>

#include <span>

#include "app/viewer/ui/fields/number_field.h"
#include "base/image/color/tone_map.h"

namespace twinray::viewer {
namespace {

/// The colour picker's own state, which would drift if it went through linear values every frame.
struct ColorPickerState {
  Rgb encoded{0};
  float intensity = 1;
} color_picker;

/// Returns how much a value changes for each pixel of a drag.
double drag_speed(double value, const FieldStyle& style) {
  if (style.quantity == Quantity::degrees) return 0.25;
  if (style.quantity == Quantity::size && style.range.lowest >= 0 && value > 0) return value / 200;
  const double span = style.range.highest - style.range.lowest;
  return span <= 1 ? span / 300 : max(abs(value), 1.0) / 200;
}

float present_indent() { return ImGui::GetCurrentWindow()->DC.Indent.x - ImGui::GetCurrentWindow()->WindowPadding.x; }

const char* format_for(double value, Quantity quantity) {
  if (quantity == Quantity::degrees) return "%.1f°";
  return value == 0 || (abs(value) >= 0.001 && abs(value) < 100) ? "%.3f" : "%.5g";
}

bool edit_components(std::span<float> components, const FieldStyle& style, float width) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const auto count = static_cast<float>(components.size());
  bool has_changed = false;
  for (int index = 0; float& component : components) {
    const auto edge = [&](int before) { return floor((width + gap) * static_cast<float>(before) / count); };
    if (index > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(index);
    ImGui::SetNextItemWidth(max(edge(index + 1) - edge(index) - gap, 1.0f));
    has_changed = edit_value(component, style) || has_changed;
    ImGui::PopID();
    ++index;
  }
  return has_changed;
}

/// Draws a swatch that opens a colour picker. Both are in sRGB, and a colour brighter than white keeps its intensity,
/// as that of a light always does.
bool edit_swatch(Rgb& linear, const Range& range, bool is_light) {
  const float intensity = is_light && !is_zero(linear) ? max_component(linear) : max(max_component(linear), 1.0f);
  const Rgb shown = max(linear / intensity, Rgb(0));
  const Rgb encoded(linear_to_srgb(shown.x), linear_to_srgb(shown.y), linear_to_srgb(shown.z));
  constexpr ImGuiColorEditFlags plain = ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop;
  if (ImGui::ColorButton("##swatch", {encoded.x, encoded.y, encoded.z, 1}, plain)) {
    color_picker = {encoded, intensity};
    ImGui::OpenPopup("picker");
  }
  if (!ImGui::BeginPopup("picker")) return false;
  ImGui::SetNextItemWidth(scaled(220));
  const bool has_changed = ImGui::ColorPicker3(
      "##picker", &color_picker.encoded.x,
      plain | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_DisplayHex);
  ImGui::EndPopup();
  for (int channel = 0; channel < 3 && has_changed; ++channel) {
    linear[channel] = static_cast<float>(
        clamp_to_range(srgb_to_linear(color_picker.encoded[channel]) * color_picker.intensity, range));
  }
  return has_changed;
}

}  // namespace

void begin_row(std::string_view label, std::string_view help) {
  const float width = ImGui::GetContentRegionAvail().x;
  const float indent = present_indent();
  const float label_width = min(scaled(150), rint(0.385f * (width + indent))) - indent;
  paint_text(Vec2(ImGui::GetCursorScreenPos()) + Vec2(0, ImGui::GetStyle().FramePadding.y), label, color::quiet_text,
             label_width - scaled(4));
  const Vec2 corner = ImGui::GetCursorScreenPos();
  const bool is_hovered = ImGui::IsWindowHovered() &&
                          ImGui::IsMouseHoveringRect(corner, corner + Vec2(label_width, ImGui::GetFrameHeight()));
  if (is_hovered && (!help.empty() || text_size(label).x > label_width - scaled(4))) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(scaled(400));
    heading(label);
    if (!help.empty()) text(help);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + label_width);
  ImGui::SetNextItemWidth(max(width - label_width, 1.0f));
}

void text_row(std::string_view label, std::string_view words) {
  begin_row(label);
  ImGui::AlignTextToFramePadding();
  text(words);
}

bool side_button(std::string_view symbol, std::string_view purpose, bool is_highlighted) {
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  const bool is_clicked = button(symbol, is_highlighted, ImGui::GetFrameHeight());
  tooltip(purpose);
  return is_clicked;
}

float side_button_room() { return ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x; }

void leave_room_for_side_button() { ImGui::SetNextItemWidth(max(ImGui::CalcItemWidth() - side_button_room(), 1.0f)); }

bool indented(const std::function<bool()>& edit_rows) {
  // A texture graph can be nested very deeply, so the steps shrink and then stop, to leave room for the labels.
  const float depth = present_indent();
  const float step = depth < scaled(30) ? scaled(10) : scaled(depth < scaled(60) ? 5 : 0);
  const Vec2 top = ImGui::GetCursorScreenPos();
  if (step > 0) ImGui::Indent(step);
  const bool has_changed = edit_rows();
  if (step > 0) {
    ImGui::Unindent(step);
    const float bottom = ImGui::GetCursorScreenPos().y - ImGui::GetStyle().ItemSpacing.y;
    ImGui::GetWindowDrawList()->AddRectFilled(top, {top.x + scaled(1), bottom}, color::control_hovered);
  }
  return has_changed;
}

bool edit_value(bool& value, const FieldStyle& /*style*/) { return ImGui::Checkbox("##flag", &value); }

bool edit_value(uint32_t& value, const FieldStyle& style) {
  const Range range{max(style.range.lowest, 0.0),
                    min<double>(style.range.highest, std::numeric_limits<uint32_t>::max())};
  // A short range is one of levels or octaves, where a slip of the hand would be costly.
  const double speed = range.highest - range.lowest <= 16 ? 0.04 : max(value / 200.0, 1.0);
  double number = value;
  if (!edit_number(number, range, speed, "%.0f", true)) return false;
  const auto whole = static_cast<uint32_t>(rint(number));
  return std::exchange(value, whole) != whole;
}

bool edit_value(float& value, const FieldStyle& style) {
  double number = value;
  if (!edit_number(number, style.range, drag_speed(value, style), format_for(value, style.quantity))) return false;
  return std::exchange(value, static_cast<float>(number)) != static_cast<float>(number);
}

bool edit_value(Distortion& value, const FieldStyle& style) {
  return edit_components(value, style, ImGui::CalcItemWidth());
}

bool edit_value(Vec2& value, const FieldStyle& style) {
  return edit_components({&value.x, 2}, style, ImGui::CalcItemWidth());
}

bool edit_value(Vec3& value, const FieldStyle& style) {
  float width = ImGui::CalcItemWidth();
  bool was_picked = false;
  if (style.quantity == Quantity::color) {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    was_picked = edit_swatch(value, style.range, style.help.is_light);
    ImGui::SameLine(0, gap);
    width -= ImGui::GetFrameHeight() + gap;
  }
  if (!style.help.is_light) return edit_components({&value.x, 3}, style, width) || was_picked;

  const float before = max_component(value);
  float strength = before;
  if (!edit_components({&strength, 1}, style, width)) return was_picked;
  value = (before > 0 ? value / before : Rgb(1)) * strength;
  return true;
}

bool edit_value(std::string& value, const FieldStyle& /*style*/) { return ImGui::InputText("##text", &value); }

}  // namespace twinray::viewer
