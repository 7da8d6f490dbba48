#include <algorithm>

#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/common/widgets.h"
#include "app/viewer/ui/panels/bars.h"
#include "app/viewer/ui/panels/inspector.h"
#include "app/viewer/workspace/actions.h"
#include "base/lowercase.h"

namespace twinray::viewer {
namespace {

/// Draws the Add menu, which opens at the cursor.
void draw_add_menu(UiContext& ui) {
  if (std::exchange(ui.wants_add_menu, false)) ImGui::OpenPopup("add");
  if (!ImGui::BeginPopup("add")) return;
  text("Add", color::quiet_text);
  ImGui::Separator();
  for (const Node& node : node_templates()) {
    if (ImGui::Selectable(display_name(node.name).c_str(), false, 0, scaled(130, 0))) add_node(ui.workspace, node);
  }
  ImGui::EndPopup();
}

void draw_recent_scenes(Workspace& workspace) {
  constexpr size_t most = 8;
  static const std::vector<std::string> extensions = scene_extensions();
  size_t count = 0;
  for (const std::filesystem::path& path : workspace.preferences.recent_files()) {
    if (count == most || std::ranges::count(extensions, lowercase_extension(path)) == 0) continue;
    if (count == 0) {
      ImGui::Separator();
      text("Recent", color::faint_text);
    }
    const bool is_clicked = list_item(count++, path.filename().string(), false, ImGui::GetContentRegionAvail().x);
    tooltip(path.string());
    if (is_clicked) return workspace.file.open(path);
  }
}

}  // namespace

void draw_menu_items(UiContext& ui, const Menu& menu) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, scaled(16, 8));
  for (const Command& command : menu.commands) {
    if (command.label == nullptr) {
      ImGui::Separator();
      continue;
    }
    const std::string keys = command.keys.empty() ? "" : describe(command.keys.front());
    const bool is_on = command.is_on != nullptr && command.is_on(ui);
    if (ImGui::MenuItem(command.label, keys.c_str(), is_on, command.can_run(ui))) command.run(ui);
  }
  ImGui::PopStyleVar();
}

void draw_menu_bar(UiContext& ui, const Rectangle& area) {
  // The bar takes its height from the padding that holds when its panel begins.
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, Vec2(0, (area.size.y - ImGui::GetFontSize()) / 2));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, scaled(14, 8));
  const auto draw = [&] {
    if (ImGui::BeginMenuBar()) {
      for (const Menu& menu : menus()) {
        if (!ImGui::BeginMenu(menu.name)) continue;
        draw_menu_items(ui, menu);
        if (&menu == &menus().front()) draw_recent_scenes(ui.workspace);
        ImGui::EndMenu();
      }
      ImGui::EndMenuBar();
    }
  };
  panel("menus", area, color::bar, Vec2(0), draw, ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoScrollbar);
  draw_add_menu(ui);
  ImGui::PopStyleVar(2);
  draw_preset_menu(ui);
}

}  // namespace twinray::viewer
