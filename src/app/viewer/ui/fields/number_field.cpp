#include "app/viewer/ui/fields/number_field.h"

#include <array>
#include <utility>

#include "app/viewer/edit/arithmetic.h"
#include "app/viewer/ui/platform/dear_imgui.h"
#include "base/error.h"

// This must follow dear_imgui.h.
#include <imgui_internal.h>

namespace twinray::viewer {
namespace {

/// Dear ImGui has one active control at a time, so one global is enough.
struct Typing {
  ImGuiID control = 0;
  std::string text;
  std::optional<std::string> error;
} typing;

/// Returns the text with which Dear ImGui starts the typing.
std::string initial_text(double value, const char* format) {
  std::array<char, 32> bare{};
  std::array<char, 32> text{};
  ImGui::DataTypeFormatString(text.data(), text.size(), ImGuiDataType_Double, &value,
                              ImParseFormatTrimDecorations(format, bare.data(), bare.size()));
  return text.data();
}

}  // namespace

double clamp_to_range(double value, const Range& range) {
  const double margin = range.excludes_ends ? min(range.highest - range.lowest, 1.0) / 100 : 0;
  return clamp(value, range.lowest + margin, range.highest - margin);
}

bool edit_number(double& value, const Range& range, double speed, const char* format, bool is_whole) {
  const ImGuiID control = ImGui::GetID("##number");
  double edited = value;
  bool has_changed = false;
  if (ImGui::TempInputIsActive(control)) {
    // A plain text box with the same ID takes over from the drag's own, which accepts nothing but a number.
    const std::string initial = initial_text(value, format);
    std::string text = typing.control == control ? typing.text : initial;
    if (ImGui::InputText("##number", &text)) typing = {text != initial ? control : 0, text};
  } else {
    // Where Dear ImGui rounds, it carries the remainder over, so a slow drag still moves a whole number.
    has_changed = ImGui::DragScalar("##number", ImGuiDataType_Double, &edited, static_cast<float>(speed), nullptr,
                                    nullptr, format, is_whole ? 0 : ImGuiSliderFlags_NoRoundToFormat);
  }
  if (ImGui::TempInputIsActive(control)) return false;

  if (typing.control == control) {
    const std::string text = std::exchange(typing, {}).text;
    if (text.empty() || ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) return false;
    try {
      edited = evaluate_typed(text, value);
      has_changed = true;
    } catch (const InputError& error) {
      typing.error = error.what();
    }
  }
  if (has_changed) value = clamp_to_range(edited, range);
  return has_changed;
}

std::optional<std::string> take_typing_error() { return std::exchange(typing.error, std::nullopt); }

}  // namespace twinray::viewer
