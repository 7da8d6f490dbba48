#include "app/viewer/ui/panels/dialogs.h"

#include <algorithm>
#include <array>

#include "app/viewer/ui/common/commands.h"
#include "app/viewer/ui/common/widgets.h"

namespace twinray::viewer {
namespace {

using Shortcut = std::pair<std::string_view, std::string_view>;

constexpr std::array<Shortcut, 10> mouse_shortcuts{{{"Select; again for a part", "Click"},
                                                    {"Select several", "Shift+click"},
                                                    {"Orbit", "Left or middle drag"},
                                                    {"Pan", "Shift+drag"},
                                                    {"Zoom", "Wheel, Ctrl+drag"},
                                                    {"Look around", "Right drag"},
                                                    {"Fly", "Right+W A S D"},
                                                    {"Fly down and up", "Right+Q E"},
                                                    {"Flying speed", "Right+wheel, Shift"},
                                                    {"Change a number", "Drag, or type"}}};

constexpr std::array<std::string_view, 3> column_starts{"Edit", "View", "Animation"};

void draw_shortcut(std::string_view action, std::string_view keys) {
  const Vec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  paint_text(corner, action, color::quiet_text, width - text_size(keys).x - scaled(8));
  paint_text(corner + Vec2(width - text_size(keys).x, 0), keys, color::text);
  ImGui::Dummy({0, ImGui::GetFontSize()});
}

void draw_menu_shortcuts(const Menu& menu) {
  heading(menu.name);
  for (const Command& command : menu.commands) {
    std::string keys;
    for (const Keystroke key : command.keys) {
      const bool is_on_keypad = key.key >= GLFW_KEY_KP_0 && key.key <= GLFW_KEY_KP_EQUAL;
      if (!is_on_keypad) keys += (keys.empty() ? "" : " or ") + describe(key);
    }
    if (!keys.empty()) draw_shortcut(command.label, keys);
  }
  ImGui::Dummy(scaled(0, 6));
}

}  // namespace

std::optional<size_t> answer_buttons(const std::vector<std::string_view>& labels, bool has_default) {
  const auto width_of = [](std::string_view label) { return max(text_size(label).x + scaled(24), scaled(88)); };
  float spare = ImGui::GetContentRegionAvail().x + ImGui::GetStyle().ItemSpacing.x;
  for (const std::string_view label : labels) spare -= width_of(label) + ImGui::GetStyle().ItemSpacing.x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + max(spare, 0.0f));

  std::optional<size_t> clicked;
  for (size_t index = 0; index < labels.size(); ++index) {
    if (index > 0) ImGui::SameLine();
    if (button(labels[index], has_default && index == 0, width_of(labels[index]))) clicked = index;
  }
  return clicked;
}

void draw_question(UiContext& ui) {
  Prompts& prompts = ui.workspace.prompts;
  const Question& question = prompts.questions.front();
  std::optional<size_t> answer;
  dialog("question", question.title, scaled(440), [&] {
    wrapped_text(question.text);
    ImGui::Dummy(scaled(0, 8));
    std::vector<std::string_view> labels;
    labels.reserve(question.answers.size());
    for (const Question::Answer& each : question.answers) labels.push_back(each.label);
    answer = answer_buttons(labels, question.has_default);
    if (question.has_default && ui.input.was_enter_pressed()) answer = 0;
    if (ui.input.was_pressed(GLFW_KEY_ESCAPE)) answer = labels.size() - 1;
    return !answer;
  });
  if (answer) prompts.answer(*answer);
}

void draw_shortcuts(UiContext& ui) {
  dialog("shortcuts", "Shortcuts", scaled(1080), [&] {
    ImGui::Separator();
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, scaled(12, 6));
    if (ImGui::BeginTable("columns", 4, ImGuiTableFlags_SizingStretchSame)) {
      ImGui::TableNextColumn();
      heading("Mouse");
      for (const auto& [action, keys] : mouse_shortcuts) draw_shortcut(action, keys);
      ImGui::Dummy(scaled(0, 6));
      for (const Menu& menu : menus()) {
        if (std::ranges::count(column_starts, menu.name) > 0) ImGui::TableNextColumn();
        draw_menu_shortcuts(menu);
      }
      ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    const bool is_key_for_closing =
        ui.input.was_pressed(GLFW_KEY_ESCAPE) || ui.input.was_pressed(GLFW_KEY_F1) || ui.input.was_enter_pressed();
    if (answer_buttons({"Close"}, true) || (is_key_for_closing && !ImGui::IsWindowAppearing()))
      ui.shows_shortcuts = false;
    return ui.shows_shortcuts;
  });
}

}  // namespace twinray::viewer
