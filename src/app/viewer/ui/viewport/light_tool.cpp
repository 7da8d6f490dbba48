#include "app/viewer/ui/viewport/light_tool.h"

#include <glm/common.hpp>

#include "app/viewer/ui/common/widgets.h"
#include "app/viewer/ui/viewport/gizmo_drawing.h"

namespace twinray::viewer {
namespace {

/// Projects a line, without those of its points that are behind the camera or far outside the window.
std::vector<Vec2> on_screen(const std::vector<DVec3>& line, const ScreenProjection& projection) {
  std::vector<Vec2> points;
  for (const DVec3 point : line) {
    const std::optional<Vec2> place = projection.to_window(point);
    if (place && glm::length(*place) < 1e6f) points.push_back(*place);
  }
  return points;
}

void select_light(Document& document, const NodePath& path) {
  ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl ? document.toggle(path) : document.select(path);
}

void draw_handle(Vec2 center, float radius, bool is_lit) {
  ImGui::GetWindowDrawList()->AddCircleFilled(center, scaled(radius + 1), color::background);
  ImGui::GetWindowDrawList()->AddCircleFilled(center, scaled(radius), is_lit ? IM_COL32_WHITE : color::warning);
}

}  // namespace

void LightTool::find_in(const Scene& scene) {
  constexpr size_t max_markers = 256;  // Drawing more would make the window unresponsive.
  markers_ = find_lights(scene, max_markers);
}

bool LightTool::update(UiContext& ui, const ScreenProjection& projection, bool is_hovered) {
  Document& document = ui.workspace.document;
  if (drag_) follow_cursor(ui);
  const bool is_clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  const bool is_free_to_grab = is_hovered && !drag_ && (is_clicked || !ImGui::IsAnyMouseDown());
  const NodePath active = document.selection();
  const std::optional<LightPart> part =
      active.empty() ? std::nullopt : draw_outline(document, active, projection, is_free_to_grab);
  if (part && is_clicked) {
    document.close_step();
    drag_ = {document.snapshot(), active, *part, projection, ImGui::GetMousePos(), ImGui::GetMousePos()};
  }

  bool is_taken = drag_.has_value();
  for (const LightMarker& marker : markers_) {
    if (marker.path == active || !is_valid_path(document.scene(), marker.path)) continue;
    if (draw_outline(document, marker.path, projection, is_free_to_grab && !is_taken) && is_clicked) {
      select_light(document, marker.path);
      is_taken = true;
    }
  }
  return update_markers(document, projection, is_hovered && !is_taken) || is_taken;
}

std::optional<LightPart> LightTool::draw_outline(const Document& document, const NodePath& path,
                                                 const ScreenProjection& projection, bool is_hovered) const {
  if (!document.scene().node(path.back()).light) return std::nullopt;
  const bool is_active = path == document.selection();
  const Vec2 cursor = ImGui::GetMousePos();
  // The line of a light that has no target reaches past the gizmo.
  const double reach = scaled(170) * abs(projection.pixel_size_at(world_from_node(document.scene(), path).translation));
  std::optional<LightPart> hovered;
  for (const LightPart& part : outline_of_light(document.scene(), path, reach)) {
    const bool is_side = part.kind == LightPart::Kind::width || part.kind == LightPart::Kind::height;
    if (!is_side && !is_active) continue;
    const std::vector<Vec2> line = on_screen(part.line, projection);
    const std::vector<Vec2> handle = on_screen(std::vector(is_active ? 1 : 0, part.handle), projection);
    const bool is_near = (!handle.empty() && glm::distance(handle[0], cursor) < scaled(9)) ||
                         (is_side && distance_to_line(cursor, line) < scaled(5));
    const bool is_lit = drag_ ? is_active && drag_->part.kind == part.kind : is_hovered && is_near && !hovered;
    if (is_lit && !drag_) hovered = part;

    const ImU32 plain = document.is_selected(path) ? color::selection : color::quiet_text;
    draw_edged_line(line, is_lit ? IM_COL32_WHITE : plain, scaled(is_active && is_side ? 2 : 1));
    if (!handle.empty()) draw_handle(handle[0], is_side ? 4 : 6, is_lit);
  }
  return hovered;
}

void LightTool::follow_cursor(UiContext& ui) {
  Workspace& workspace = ui.workspace;
  Drag& drag = drag_.value();
  if (ui.input.was_pressed(GLFW_KEY_ESCAPE)) workspace.document.cancel_step();
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || ui.input.was_pressed(GLFW_KEY_ESCAPE) ||
      workspace.document.selection() != drag.path)
    return release();
  const Vec2 cursor = ImGui::GetMousePos();
  if (!ImGui::IsMousePosValid() || std::exchange(drag.latest, cursor) == cursor) return;
  const char* verb = drag.part.kind == LightPart::Kind::aim ? "Aim " : "Resize ";
  workspace.edit(verb + label_of(*drag.before, drag.path.back()), [&](Scene& scene, const NodePath& path) {
    Node node = scene.node(path.back());
    node.light = dragged_light(*drag.before, path, drag.part, drag.projection, drag.start, cursor);
    scene.set_node(path.back(), std::move(node));
  });
}

bool LightTool::update_markers(Document& document, const ScreenProjection& projection, bool is_hovered) const {
  const float radius = scaled(12);
  bool is_taken = false;
  for (const auto& [path, position] : markers_) {
    const std::optional<Vec2> place = projection.to_window(position);
    if (!place || !ImGui::IsRectVisible(*place - radius, *place + radius)) continue;
    const bool is_under_cursor = is_hovered && glm::distance(*place, Vec2(ImGui::GetMousePos())) < radius;
    if (is_under_cursor && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
      select_light(document, path);
      is_taken = true;
    }
    ImGui::GetWindowDrawList()->AddCircleFilled(*place, radius, color::of(0, is_under_cursor ? 200 : 110));
    paint_text(glm::floor(*place - text_size(icon::light) / 2.0f), icon::light,
               document.is_selected(path) ? color::selection : color::text);
  }
  return is_taken;
}

}  // namespace twinray::viewer
