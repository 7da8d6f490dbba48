#include "app/viewer/ui/fields/fields.h"
#include "app/viewer/ui/panels/bars.h"
#include "app/viewer/workspace/camera_actions.h"

namespace twinray::viewer {
namespace {

void next_group() { ImGui::SameLine(0, scaled(18)); }

void draw_devices(RenderController& rendering) {
  const auto clicked =
      segmented_buttons({"CPU", "GPU"}, rendering.device() ? static_cast<size_t>(*rendering.device()) : 2, scaled(108));
  if (clicked) rendering.choose_device(static_cast<Device>(*clicked));
  const std::optional<std::string>& problem = rendering.gpu_problem();
  tooltip(problem ? "The GPU cannot be used: " + *problem : "The device that renders (D). A switch keeps the samples");

  ImGui::SameLine();
  if (button(rendering.is_paused ? icon::play : icon::pause, rendering.is_paused, scaled(30)))
    rendering.is_paused ^= true;
  tooltip(rendering.is_paused ? "Go on rendering (Space)" : "Pause (Space)");
}

void draw_cameras(Workspace& workspace) {
  const Snapshot scene = workspace.document.snapshot();
  Viewpoint& viewpoint = workspace.viewpoint;
  const auto label_at = [&](size_t index) { return index == 0 ? "Scene camera" : scene->cameras[index - 1].name; };
  const std::optional<size_t> named = viewpoint.named(*scene);
  const size_t present = named ? *named + 1 : 0;
  ImGui::SetNextItemWidth(scaled(140));
  const auto chosen = drop_down("camera", viewpoint.label(*scene), scene->cameras.size() + 1, label_at,
                                viewpoint.is_free() ? std::nullopt : std::optional(present));
  if (chosen) viewpoint.choose(*chosen == 0 ? std::nullopt : std::optional(*chosen - 1));
  tooltip("The camera to look through");

  ImGui::SameLine(0, scaled(4));
  if (tool_button(viewpoint.moves_camera ? icon::locked : icon::unlocked, viewpoint.moves_camera,
                  "Navigating moves this camera (L)"))
    toggle_camera_lock(workspace);
  ImGui::SameLine(0, scaled(4));
  ImGui::BeginDisabled(workspace.camera() == scene->camera);
  if (button("Set camera")) set_camera_to_view(workspace);
  ImGui::EndDisabled();
  tooltip("Make this view the camera that the scene is saved with (Ctrl+Alt+0)");
}

void draw_comparison_controls(UiContext& ui) {
  RenderController& rendering = ui.workspace.rendering;
  static constexpr std::array<const char*, 3> choices{"No comparison", "CPU against GPU", "Against an image…"};
  const size_t present = rendering.compares_devices() ? 1 : rendering.reference() ? 2 : 0;
  ImGui::SetNextItemWidth(scaled(146));
  const auto chosen = drop_down(
      "comparison", present == 2 ? rendering.reference()->name : choices[present], choices.size(),
      [](size_t index) { return choices[index]; }, present);
  tooltip("Compare the two devices (C), or the render with an image file (Shift+C)");
  if (chosen == 0U) rendering.stop_comparing();
  if (chosen == 1U) rendering.compare_devices();
  if (chosen == 2U) ui.workspace.ask_to_compare_with_file();
  if (present == 0) return;

  ImGui::SameLine();
  if (const auto clicked = segmented_buttons({"Split", "Difference"}, ui.shows_difference ? 1 : 0))
    ui.shows_difference = clicked == 1U;
  tooltip("Side by side, or as a map of where they differ (M)");
}

/// Draws the exposure and tone curve at the right, if there is room. The inspector has them too.
void draw_display(Workspace& workspace) {
  constexpr std::string_view label = "Exposure";
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float width = text_size(label).x + scaled(64) + scaled(116) + 2 * gap;
  next_group();
  const float spare = ImGui::GetContentRegionAvail().x - width;
  if (spare < 0) return;

  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + spare);
  text(label, color::quiet_text);
  Display display = workspace.document.scene().display;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(scaled(64));
  bool has_changed = edit_value(display.exposure, {std::get<0>(Display::fields()).range});
  ImGui::SameLine();
  ImGui::SetNextItemWidth(scaled(116));
  has_changed = edit_value(display.tone_curve, {}) || has_changed;
  tooltip("The tone curve");
  if (has_changed) workspace.edit("Display", [&](Scene& scene, NodePath& /*selection*/) { scene.display = display; });
}

}  // namespace

void draw_toolbar(UiContext& ui, const Rectangle& area) {
  panel("toolbar", area, color::panel, scaled(12, 8), [&] {
    draw_devices(ui.workspace.rendering);
    next_group();
    draw_cameras(ui.workspace);
    next_group();
    draw_comparison_controls(ui);
    draw_display(ui.workspace);
  });
}

}  // namespace twinray::viewer
