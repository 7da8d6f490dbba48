#include "app/viewer/ui/viewport/move_tool.h"

#include <fmt/format.h>

#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/theme.h"

namespace twinray::viewer {
namespace {

using Kind = Constraint::Kind;

constexpr ImU32 shadow = color::of(0, 110);

ImU32 with_alpha(ImU32 color, ImU32 alpha) { return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT; }

void draw_arrow(ImDrawList& list, const Gizmo::Arrow& arrow, ImU32 color) {
  const Vec2 along = glm::normalize(arrow.tip - arrow.tail);
  const Vec2 across = Vec2(-along.y, along.x) * scaled(6);
  const Vec2 neck = arrow.tip - along * scaled(15);
  list.AddLine(arrow.tail - 0.5f, neck - 0.5f, shadow, scaled(5));  // Lines are drawn through the pixels' centres.
  list.AddTriangle(arrow.tip, neck + across, neck - across, shadow, scaled(2));
  list.AddLine(arrow.tail - 0.5f, neck - 0.5f, color, scaled(3));
  list.AddTriangleFilled(arrow.tip, neck + across, neck - across, color);
}

void draw(const Gizmo& gizmo, std::optional<Constraint> highlighted) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto color_of = [&](Kind kind, int axis) {
    return highlighted == Constraint{kind, axis} ? IM_COL32_WHITE : color::axes[axis];
  };
  for (const auto& [axis, corners] : gizmo.planes) {
    const ImU32 color = color_of(Kind::in_plane, axis);
    list.AddQuadFilled(corners[0], corners[1], corners[2], corners[3], with_alpha(color, 130));
    list.AddQuad(corners[0], corners[1], corners[2], corners[3], color, scaled(1));
  }
  for (const Gizmo::Arrow& arrow : gizmo.arrows) draw_arrow(list, arrow, color_of(Kind::along_axis, arrow.axis));
  if (highlighted == Constraint{}) list.AddCircleFilled(gizmo.center, gizmo.radius, color::of(0xffffff, 110));
  list.AddCircle(gizmo.center, gizmo.radius, shadow, 0, scaled(4));
  list.AddCircle(gizmo.center, gizmo.radius, IM_COL32_WHITE, 0, scaled(2));
}

}  // namespace

bool MoveTool::update(UiContext& ui, const ScreenProjection& projection, DVec3 anchor, bool is_hovered) {
  Document& document = ui.workspace.document;
  const std::optional<Gizmo> gizmo = ui.shows_overlays ? Gizmo::at(anchor, projection, scaled(90)) : std::nullopt;
  const Vec2 cursor = ImGui::GetMousePos();
  const bool is_clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  const bool is_free_to_grab = gizmo && is_hovered && (is_clicked || !ImGui::IsAnyMouseDown());
  const std::optional<Constraint> handle = is_free_to_grab ? gizmo->handle_at(cursor) : std::nullopt;
  if (gizmo) draw(*gizmo, move_ ? move_->constraint : handle);

  if (!move_) {
    if (!ui.wants_move && !(handle && is_clicked)) return false;
    document.close_step();
    move_ = {.before = document.snapshot(),
             .latest = document.snapshot(),
             .projection = projection,
             .anchor = anchor,
             .constraint = ui.wants_move ? Constraint() : *handle,
             .is_drag = !ui.wants_move,
             .start = is_hovered ? std::optional(cursor) : std::nullopt};
    return true;
  }

  const bool is_cancelled = ui.input.was_pressed(GLFW_KEY_ESCAPE) || ImGui::IsMouseClicked(ImGuiMouseButton_Right);
  const bool is_done =
      move_->is_drag ? !ImGui::IsMouseDown(ImGuiMouseButton_Left) : is_clicked || ui.input.was_enter_pressed();
  const bool is_interrupted = document.snapshot() != move_->latest || ui.workspace.prompts.is_waiting();
  if (is_cancelled && !is_interrupted) document.cancel_step();
  if (is_cancelled || is_done || is_interrupted) {
    release();
  } else {
    take_keys(ui.input);
    follow_cursor(ui.workspace, is_hovered);
  }
  return true;
}

void MoveTool::take_keys(const Input& input) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!input.was_pressed(GLFW_KEY_X + axis)) continue;
    const Constraint asked{ImGui::GetIO().KeyShift ? Kind::in_plane : Kind::along_axis, axis};
    move_->constraint = asked == move_->constraint ? Constraint() : asked;
  }
}

void MoveTool::follow_cursor(Workspace& workspace, bool is_hovered) {
  const Vec2 cursor = ImGui::GetMousePos();
  if (!move_->start && is_hovered) move_->start = cursor;
  if (!move_->start || !ImGui::IsMousePosValid()) return;

  std::optional<DVec3> offset = drag_offset(move_->projection, move_->anchor, move_->constraint, *move_->start, cursor);
  if (offset && ImGui::GetIO().KeyCtrl) offset = snapped(*offset, move_->projection, move_->anchor);
  if (!offset || *offset == move_->offset) return;

  move_->offset = *offset;
  const NodeId id = workspace.document.selection().back();
  workspace.edit("Move " + label_of(*move_->before, id), [&](Scene& scene, const NodePath& selection) {
    Node node = scene.node(id);
    node.transform = translated_transform(*move_->before, selection, *offset);
    scene.set_node(id, std::move(node));
  });
  move_->latest = workspace.document.snapshot();
}

std::string MoveTool::hint() const {
  const DVec3 offset = move_.value().offset + 0.0;  // Adding zero turns -0 into 0.
  return fmt::format("Move by {:.4g}, {:.4g}, {:.4g}      X, Y, Z: axis      Ctrl: snap      Esc: cancel", offset.x,
                     offset.y, offset.z);
}

}  // namespace twinray::viewer
