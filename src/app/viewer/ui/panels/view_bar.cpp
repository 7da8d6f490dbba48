#include <fmt/format.h>

#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/common/widgets.h"
#include "app/viewer/ui/panels/bars.h"

namespace twinray::viewer {
namespace {

void draw_gizmo_choice(UiContext& ui) {
  if (const auto mode =
          segmented_buttons({icon::move, icon::rotate, icon::scale}, static_cast<size_t>(ui.gizmo), scaled(90)))
    ui.gizmo = static_cast<TransformMode>(*mode);
  tooltip("The gizmo moves, rotates or scales (Shift+G, Shift+R, Shift+S)");
  ImGui::SameLine(0, scaled(4));
  ui.uses_local_axes ^= button(ui.uses_local_axes ? "Local" : "World", false, scaled(54));
  tooltip("The gizmo's axes (W)");
}

/// Lists the passes, with an item for each light group.
std::vector<ViewMode> choices_of_pass(const Scene& scene) {
  std::set<std::string> groups(standard_light_groups.begin(), standard_light_groups.end());
  groups.emplace(background_light_group);
  const std::vector<bool> is_reachable = find_reachable(scene);
  for (size_t index = 0; index < scene.nodes().size(); ++index) {
    const std::string& group = scene.nodes()[index].roles.light_group;
    if (is_reachable[index] && !group.empty()) groups.insert(group);
  }
  std::vector<ViewMode> choices(1);
  for (const AovInfo& info : aov_table) {
    for (const std::string& group : info.aov == Aov::light_groups ? groups : std::set<std::string>{""})
      choices.push_back({.pass = info.aov, .light_group = group});
  }
  return choices;
}

std::string label_of_pass(const ViewMode& mode) {
  if (mode.pass == Aov::light_groups) return "Light: " + mode.light_group;
  return mode.pass ? display_name(name_of(*mode.pass)) : "Combined";
}

void draw_pass_choice(Workspace& workspace) {
  ViewMode& mode = workspace.rendering.mode;
  // Listing the light groups walks the scene, which is not worth doing while no list is open.
  const bool may_be_open = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  std::vector<ViewMode> choices = may_be_open ? choices_of_pass(workspace.document.scene()) : std::vector<ViewMode>();
  std::optional<size_t> present;
  for (size_t index = 0; index < choices.size(); ++index) {
    if (label_of_pass(choices[index]) == label_of_pass(mode)) present = index;
  }
  ImGui::SetNextItemWidth(scaled(124));
  const auto label_at = [&](size_t index) { return label_of_pass(choices[index]); };
  if (const auto chosen = drop_down("pass", label_of_pass(mode), choices.size(), label_at, present)) {
    choices[*chosen].region = mode.region;
    mode = choices[*chosen];
  }
  tooltip("The pass to show");
}

void draw_render_button(UiContext& ui) {
  const FinalRender& render = ui.workspace.final_render;
  const float width = scaled(96);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + max(ImGui::GetContentRegionAvail().x - width, 0.0f));
  const std::string label =
      render.is_running() ? fmt::format("Render {:.0f}%", floor(100 * render.status().fraction)) : "Render…";
  button(label, true, width);
  // Its ID changes with its label, which could swallow a whole click.
  if (ImGui::IsItemClicked()) ui.shows_render_dialog = true;
  tooltip("Render to files, at the final size and quality (F12)");
}

}  // namespace

void draw_view_bar(UiContext& ui, const Rectangle& area) {
  panel("view bar", area, color::bar, scaled(12, 5), [&] {
    RenderController& rendering = ui.workspace.rendering;
    draw_gizmo_choice(ui);
    ImGui::SameLine(0, scaled(14));
    ImGui::BeginDisabled(rendering.is_comparing());
    draw_pass_choice(ui.workspace);
    ImGui::SameLine(0, scaled(4));
    if (tool_button("Solid", rendering.mode.is_solid, "Quick shading with no lights, for laying out (Z)"))
      toggle_solid(ui);
    ImGui::SameLine(0, scaled(4));
    if (tool_button(icon::region, has_region(ui), "Render only a region that you drag, or all again (B)"))
      toggle_region(ui);
    ImGui::EndDisabled();
    ImGui::SameLine(0, scaled(4));
    rendering.denoises ^=
        tool_button("Denoise", rendering.denoises, "Filter the noise out of the view, even while it moves (I)");
    ImGui::SameLine(0, scaled(14));
    if (tool_button(icon::timeline, ui.has_timeline(), "The timeline (T)")) ui.shows_timeline = !ui.has_timeline();
    ImGui::SameLine();
    draw_render_button(ui);
  });
}

}  // namespace twinray::viewer
