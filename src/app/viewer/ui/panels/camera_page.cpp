#include "app/viewer/edit/automatic_values.h"
#include "app/viewer/ui/fields/fields.h"
#include "app/viewer/ui/panels/inspector.h"
#include "app/viewer/workspace/camera_actions.h"

namespace twinray::viewer {
namespace {

std::string_view camera_group_of(std::string_view field) {
  if (field == "position" || field == "look_at" || field == "up") return "";
  if (field == "f_stop" || field == "focus_distance") return "-";
  if (field == "aperture" || field.starts_with("focus_")) return "Depth of field";
  if (field.ends_with("_plane")) return "Clipping";
  return field.starts_with("image_") ? "Image size" : "Projection";
}

/// Draws the lens as a photographer knows it, in whatever form the camera stores it.
ChangedField edit_lens(UiContext& ui, Camera& camera) {
  const double aspect = ui.workspace.aspect();
  ChangedField changed;
  float millimetres = focal_length_of(camera, aspect);
  if (camera.projection == Projection::perspective &&
      edit_row(display_name("focal_length"), millimetres, {.range = {1, 1e4}, .help = help_for("focal_length")})) {
    set_focal_length(camera, millimetres, aspect);
    changed = "focal_length";
  }
  if (edit_row(display_name("f_stop"), camera.f_stop, {.range = {0.01, 1e3}, .help = help_for("f_stop")}))
    changed = "f_stop";

  ImGui::PushID("focus");
  begin_row(display_name("focus_distance"), help_for("focus_distance").tooltip);
  leave_room_for_side_button();
  float distance = focus_distance_of(camera);
  if (camera.focus_node.empty() ? edit_value(distance, {limits::lengths})
                                : button("Leave " + camera.focus_node, false, ImGui::CalcItemWidth())) {
    camera.focus_distance = distance;
    camera.focus_point.reset();
    camera.focus_node.clear();
    changed = "focus_distance";
  }
  if (side_button(icon::focus, "Focus by a click in the picture (Ctrl+F)", ui.waiting_tool == WaitingTool::focus))
    ui.waiting_tool = WaitingTool::focus;
  ImGui::PopID();
  return changed;
}

void draw_view_section(Workspace& workspace, const Scene& scene) {
  section("View");
  if (bool is_locked = workspace.viewpoint.moves_camera;
      edit_row("Moves the camera", is_locked,
               {.help = {.tooltip = "Navigating edits this camera. Otherwise it changes no camera (L)"}}))
    toggle_camera_lock(workspace);
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::BeginDisabled(workspace.camera() == scene.camera);
  if (button("Set the scene camera to the view", false, width)) set_camera_to_view(workspace);
  ImGui::EndDisabled();
  if (button("Add the view to the cameras", false, width)) add_view_to_cameras(workspace);
  const std::optional<size_t> named = workspace.viewpoint.named(scene);
  if (named && button("Remove this camera", false, width)) {
    workspace.edit("Remove a camera", [&](Scene& edited, NodePath& /*selection*/) {
      edited.cameras.erase(edited.cameras.begin() + static_cast<ptrdiff_t>(*named));
    });
    workspace.viewpoint.choose({});
  }
}

}  // namespace

void draw_camera_page(UiContext& ui, const Scene& scene) {
  Workspace& workspace = ui.workspace;
  const std::optional<size_t> named = workspace.viewpoint.named(scene);
  NamedCamera chosen = workspace.viewpoint.chosen(scene);
  section(named ? "Named camera" : chosen.name);
  ImGui::PushID(named ? static_cast<int>(*named) : -1);
  ChangedField field = named && edit_row("Name", chosen.name) ? ChangedField("name") : std::nullopt;
  const Camera before = chosen.camera;
  if (const ChangedField changed = before.is_automatic() ? std::nullopt : edit_lens(ui, chosen.camera)) field = changed;
  const Camera with_lens = field == "f_stop" ? before : chosen.camera;
  ImGui::PushID("fields");
  if (const ChangedField changed = edit_in_groups(camera_group_of, &ui, chosen.camera)) field = changed;
  ImGui::PopID();
  if (field) keep_automatic_values(with_lens, chosen.camera, workspace.aspect());
  if (field == "fov") chosen.camera.focal_length.reset();
  if (field == "aperture") chosen.camera.f_stop.reset();
  if (edit_animation(chosen.camera.motion)) field = "animation";
  ImGui::PopID();
  if (field) edit_camera(workspace, "Camera: " + display_name(*field), chosen);
  draw_view_section(workspace, scene);
}

}  // namespace twinray::viewer
