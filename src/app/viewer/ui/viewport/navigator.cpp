#include "app/viewer/ui/viewport/navigator.h"

#include "app/viewer/edit/navigation.h"
#include "app/viewer/ui/common/theme.h"

namespace twinray::viewer {

void Navigator::begin_drag(int button) {
  const ImGuiIO& io = ImGui::GetIO();
  Motion motion = Motion::orbit;
  if (io.KeyCtrl) motion = Motion::zoom;
  if (io.KeyShift) motion = Motion::pan;
  if (button == ImGuiMouseButton_Right) motion = Motion::fly;
  if (!drag_) drag_ = {button, motion, io.MousePos};
}

bool Navigator::update(UiContext& ui, const Rectangle& image_area, bool is_hovered) {
  const float wheel = ImGui::GetIO().MouseWheel;
  if (is_flying()) {
    flying_speed_ = clamp(flying_speed_ * std::pow(1.25, wheel), 1e-3, 1e3);
    fly_by_keys(ui);
  } else if (is_hovered && wheel != 0) {
    ui.workspace.navigate([wheel](const Camera& camera) { return dolly(camera, std::pow(0.88, wheel)); });
  }
  if (!drag_) return false;

  follow_cursor(ui.workspace, image_area);
  if (ImGui::IsMouseDown(drag_->button)) return false;
  const Drag ended = *std::exchange(drag_, std::nullopt);
  return ended.button == ImGuiMouseButton_Left && !ended.has_begun;
}

void Navigator::follow_cursor(Workspace& workspace, const Rectangle& image_area) {
  if (!ImGui::IsMousePosValid()) return;
  const Vec2 cursor = ImGui::GetMousePos();
  const Vec2 step = cursor - drag_->cursor;
  if (step == Vec2(0) || (!drag_->has_begun && glm::length(step) < scaled(4))) return;
  drag_->has_begun = true;
  drag_->cursor = cursor;

  const Vec2 hundreds = step / scaled(100);
  workspace.navigate([&](const Camera& camera) {
    switch (drag_->motion) {
      case Motion::pan: return pan(camera, step / image_area.size, workspace.aspect());
      case Motion::zoom: return dolly(camera, std::pow(1.6, hundreds.y));
      case Motion::fly: return turn(camera, 15.0f * hundreds);
      case Motion::orbit: break;
    }
    return orbit(camera, 30.0f * hundreds);
  });
}

void Navigator::fly_by_keys(UiContext& ui) {
  const auto along = [&](int forth, int back) { return int{ui.input.is_held(forth)} - int{ui.input.is_held(back)}; };
  const DVec3 heading(along(GLFW_KEY_D, GLFW_KEY_A), along(GLFW_KEY_E, GLFW_KEY_Q), along(GLFW_KEY_W, GLFW_KEY_S));
  if (heading == DVec3(0)) return;
  const ImGuiIO& io = ImGui::GetIO();
  const double stride = flying_speed_ * (io.KeyShift ? 4 : 1) * min(io.DeltaTime, 0.1f);
  ui.workspace.navigate(
      [&](const Camera& camera) { return fly(camera, glm::normalize(heading) * stride * pivot_distance(camera)); });
}

}  // namespace twinray::viewer
