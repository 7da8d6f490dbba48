#include "app/viewer/ui/viewport/transform_tool.h"

#include <fmt/format.h>

#include "app/viewer/ui/viewport/gizmo_drawing.h"
#include "app/viewer/workspace/actions.h"
#include "scene/io/common/parse_number.h"

namespace twinray::viewer {
namespace {

std::string_view verb_for(TransformMode mode) {
  return std::array<std::string_view, 3>{"Move", "Rotate", "Scale"}.at(static_cast<size_t>(mode));
}

DVec3 neutral_amount(TransformMode mode) { return DVec3(mode == TransformMode::scale ? 1 : 0); }

}  // namespace

bool TransformTool::update(UiContext& ui, const ScreenProjection& projection, DVec3 anchor, bool is_hovered) {
  Document& document = ui.workspace.document;
  const Axes local_axes = local_axes_of(document.scene(), document.selection());
  Manipulation shown{ui.wanted_transform.value_or(ui.gizmo), projection, anchor,
                     ui.uses_local_axes ? local_axes : Axes(1)};
  if (gesture_) shown = gesture_->manipulation;
  if (shown.mode == TransformMode::move) shown.anchor = anchor;
  const std::optional<Gizmo> gizmo =
      ui.shows_overlays ? Gizmo::at(shown.anchor, projection, scaled(90), shown.mode, shown.axes) : std::nullopt;
  const bool is_clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  const bool is_free_to_grab =
      gizmo && is_hovered && !ImGui::GetIO().KeyShift && (is_clicked || !ImGui::IsAnyMouseDown());
  const std::optional<Constraint> handle = is_free_to_grab ? gizmo->handle_at(ImGui::GetMousePos()) : std::nullopt;
  if (gizmo) draw_gizmo(*gizmo, gesture_ ? shown.constraint : handle);

  if (!gesture_) {
    if (!ui.wanted_transform && !(handle && is_clicked)) return false;
    if (!ui.wanted_transform) shown.constraint = handle.value();
    shown.amount = neutral_amount(shown.mode);
    begin(ui, shown, local_axes, is_hovered);
    return true;
  }

  const bool is_cancelled = ui.input.was_pressed(GLFW_KEY_ESCAPE) || ImGui::IsMouseClicked(ImGuiMouseButton_Right);
  const bool is_done =
      gesture_->is_drag ? !ImGui::IsMouseDown(ImGuiMouseButton_Left) : is_clicked || ui.input.was_enter_pressed();
  const bool is_interrupted = document.snapshot() != gesture_->latest || ui.workspace.prompts.is_waiting();
  if (is_cancelled && !is_interrupted) document.cancel_step();
  if (is_cancelled || is_done || is_interrupted) {
    release();
  } else {
    take_keys(ui);
    follow_input(ui.workspace, is_hovered);
  }
  return true;
}

void TransformTool::begin(UiContext& ui, const Manipulation& manipulation, const Axes& local_axes, bool is_hovered) {
  Document& document = ui.workspace.document;
  document.close_step();
  ui.workspace.playhead.stop();
  gesture_ = {.before = document.snapshot(),
              .latest = document.snapshot(),
              .manipulation = manipulation,
              .local_axes = local_axes,
              .is_local = ui.uses_local_axes,
              .is_drag = !ui.wanted_transform,
              .start = is_hovered ? std::optional<Vec2>(ImGui::GetMousePos()) : std::nullopt};
}

void TransformTool::take_keys(const UiContext& ui) {
  const Input& input = ui.input;
  Gesture& gesture = gesture_.value();
  std::string& typed = gesture.typed;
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
    // The same key again takes the other axes, and a third time none.
    Constraint& constraint = gesture.manipulation.constraint;
    const Constraint asked{ImGui::GetIO().KeyShift ? Constraint::Kind::in_plane : Constraint::Kind::along_axis, axis};
    const bool is_repeated = asked == constraint;
    constraint = is_repeated && gesture.is_local != ui.uses_local_axes ? Constraint() : asked;
    gesture.is_local = is_repeated ? !gesture.is_local : ui.uses_local_axes;
    gesture.manipulation.axes = gesture.is_local ? gesture.local_axes : Axes(1);
    gesture.is_constraint_new = true;
  }
}

void TransformTool::follow_input(Workspace& workspace, bool is_hovered) {
  Gesture& gesture = gesture_.value();
  Manipulation& manipulation = gesture.manipulation;
  const Vec2 cursor = ImGui::GetMousePos();
  if (!gesture.start && is_hovered) gesture.start = cursor;
  std::optional<DVec3> amount;
  if (!gesture.typed.empty()) {
    if (const auto number = io::parse_number<double>(gesture.typed)) amount = manipulation.amount_for_number(*number);
  } else if (gesture.start && ImGui::IsMousePosValid()) {
    amount = manipulation.amount_for_drag(*gesture.start, cursor, ImGui::GetIO().KeyCtrl);
  }
  if (!amount || (manipulation.mode == TransformMode::scale && amount->x == 0)) return;
  const bool is_new = std::exchange(gesture.is_constraint_new, false) && amount != neutral_amount(manipulation.mode);
  if (std::exchange(manipulation.amount, *amount) == *amount && !is_new) return;

  workspace.edit_selected(
      fmt::format("{} {}", verb_for(manipulation.mode), selection_label(workspace)),
      [&](Scene& scene, const NodePaths& selected) { manipulation.apply(*gesture.before, selected, scene); });
  gesture.latest = workspace.document.snapshot();
}

std::string TransformTool::hint() const {
  const Gesture& gesture = gesture_.value();
  const auto& [mode, projection, anchor, axes, constraint, exact] = gesture.manipulation;
  const DVec3 amount = exact + 0.0;  // Adding zero turns -0 into 0.
  const std::string so_far = mode == TransformMode::move
                                 ? fmt::format("{:.4g}, {:.4g}, {:.4g}", amount.x, amount.y, amount.z)
                                 : fmt::format("{:.4g}{}", amount.x, mode == TransformMode::rotate ? "°" : "");
  const std::string axis = constraint.kind == Constraint::Kind::in_view_plane
                               ? "X, Y, Z: axis"
                               : fmt::format("{}{} {}", constraint.kind == Constraint::Kind::in_plane ? "Not " : "",
                                             gesture.is_local ? "Local" : "World", "XYZ"[constraint.axis]);
  return fmt::format("{} by {}     {}     Ctrl: snap     Or type a number     Esc: cancel", verb_for(mode), so_far,
                     axis);
}

}  // namespace twinray::viewer
