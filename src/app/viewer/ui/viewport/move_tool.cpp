#include "app/viewer/ui/viewport/move_tool.h"

#include <fmt/format.h>

#include "app/viewer/edit/assembly.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/theme.h"
#include "base/error.h"
#include "scene/io/common/parse_number.h"
#include "scene/query/turntable.h"

namespace twinray::viewer {
namespace {

using Kind = Constraint::Kind;

constexpr std::array<std::string_view, 3> verbs{"Move", "Rotate", "Scale"};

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
    if (!ui.wanted_transform && !(handle && is_clicked)) return false;
    document.close_step();
    move_ = {.before = document.snapshot(),
             .latest = document.snapshot(),
             .projection = projection,
             .anchor = anchor,
             .constraint = ui.wanted_transform ? Constraint() : *handle,
             .is_drag = !ui.wanted_transform,
             .start = is_hovered ? std::optional(cursor) : std::nullopt,
             .mode = ui.wanted_transform.value_or(TransformMode::move)};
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
  std::string& typed = move_->typed;
  for (int digit = 0; digit < 10; ++digit) {
    if (input.was_pressed(GLFW_KEY_0 + digit) || input.was_pressed(GLFW_KEY_KP_0 + digit))
      typed += static_cast<char>('0' + digit);
  }
  if (input.was_pressed(GLFW_KEY_PERIOD) || input.was_pressed(GLFW_KEY_KP_DECIMAL)) typed += '.';
  if (input.was_pressed(GLFW_KEY_MINUS) || input.was_pressed(GLFW_KEY_KP_SUBTRACT))
    typed = typed.starts_with('-') ? typed.substr(1) : '-' + typed;
  if (input.was_pressed(GLFW_KEY_BACKSPACE) && !typed.empty()) typed.pop_back();
  for (int axis = 0; axis < 3; ++axis) {
    if (!input.was_pressed(GLFW_KEY_X + axis)) continue;
    const Constraint asked{ImGui::GetIO().KeyShift ? Kind::in_plane : Kind::along_axis, axis};
    move_->constraint = asked == move_->constraint ? Constraint() : asked;
  }
}

std::optional<DVec3> MoveTool::amount_at(Vec2 cursor) const {
  const Move& move = move_.value();
  if (!move.typed.empty()) {
    const std::optional<float> number = io::parse_number<float>(move.typed);
    if (!number || move.mode != TransformMode::move) return number ? std::optional(DVec3(*number)) : std::nullopt;
    DVec3 offset(0);
    offset[move.constraint.kind == Kind::along_axis ? move.constraint.axis : 0] = *number;
    return offset;
  }
  if (!move.start || !ImGui::IsMousePosValid()) return std::nullopt;
  const bool snaps = ImGui::GetIO().KeyCtrl;
  if (move.mode == TransformMode::move) {
    const std::optional<DVec3> offset = drag_offset(move.projection, move.anchor, move.constraint, *move.start, cursor);
    return offset && snaps ? snapped(*offset, move.projection, move.anchor) : offset;
  }

  const std::optional<Vec2> center = move.projection.to_window(move.anchor);
  if (!center || *center == *move.start || *center == cursor) return std::nullopt;
  const Vec2 from = *move.start - *center;
  const Vec2 to = cursor - *center;
  const auto rounded = [&](double value, double step) {
    return DVec3(snaps ? step * std::round(value / step) : value);
  };
  if (move.mode == TransformMode::scale) return rounded(glm::length(to) / glm::length(from), 0.1);
  // The window's Y points down, and a positive angle is counter-clockwise from the tip of its axis.
  const double angle = std::atan2(from.y * to.x - from.x * to.y, glm::dot(from, to)) * 180 / std::numbers::pi;
  const bool points_away = move.constraint.kind != Kind::in_view_plane &&
                           move.projection.direction_to(move.anchor)[move.constraint.axis] > 0;
  return rounded(points_away ? -angle : angle, 15);
}

Transform MoveTool::transform_for(const NodePath& selection) const {
  const Move& move = move_.value();
  if (move.mode == TransformMode::move) return translated_transform(*move.before, selection, move.amount);
  if (move.amount.x == (move.mode == TransformMode::scale ? 1 : 0))
    return move.before->node(selection.back()).transform;
  const auto [kind, axis] = move.constraint;
  if (move.mode == TransformMode::rotate) {
    const DVec3 pole = kind == Kind::in_view_plane ? -move.projection.view.forward : glm::dmat3(1)[axis];
    return transformed(*move.before, selection, turn_about(move.anchor, pole, move.amount.x));
  }
  Affine change;
  for (int each = 0; each < 3; ++each) {
    if (kind == Kind::in_view_plane || (each == axis) == (kind == Kind::along_axis))
      change.linear[each][each] = move.amount.x;
  }
  change.translation = move.anchor - change.linear * move.anchor;
  return transformed(*move.before, selection, change);
}

void MoveTool::follow_cursor(Workspace& workspace, bool is_hovered) {
  const Vec2 cursor = ImGui::GetMousePos();
  if (!move_->start && is_hovered) move_->start = cursor;
  const std::optional<DVec3> amount = amount_at(cursor);
  if (!amount || (move_->mode == TransformMode::scale && amount->x == 0)) return;
  move_->amount = *amount;

  const NodePath selection = workspace.document.selection();
  Node node = move_->before->node(selection.back());
  const Transform earlier = move_->applied.value_or(node.transform);
  try {
    move_->applied = node.transform = transform_for(selection);
  } catch (const InputError& error) {
    return workspace.notices.add(Severity::warning, fmt::format("Not changed: {}", error.what()));
  }
  if (node.transform == earlier) return;
  workspace.edit(
      fmt::format("{} {}", verbs.at(static_cast<size_t>(move_->mode)), label_of(*move_->before, selection.back())),
      [&](Scene& scene, const NodePath& /*selection*/) { scene.set_node(selection.back(), node); });
  move_->latest = workspace.document.snapshot();
}

std::string MoveTool::hint() const {
  const Move& move = move_.value();
  const DVec3 amount = move.amount + 0.0;  // Adding zero turns -0 into 0.
  const std::string so_far = move.mode == TransformMode::move
                                 ? fmt::format("{:.4g}, {:.4g}, {:.4g}", amount.x, amount.y, amount.z)
                                 : fmt::format("{:.4g}{}", amount.x, move.mode == TransformMode::rotate ? "°" : "");
  return fmt::format("{} by {}      X, Y, Z: axis      Ctrl: snap      Or type a number      Esc: cancel",
                     verbs.at(static_cast<size_t>(move.mode)), so_far);
}

}  // namespace twinray::viewer
