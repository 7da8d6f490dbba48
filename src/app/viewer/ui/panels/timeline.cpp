#include <fmt/format.h>

#include "app/viewer/ui/fields/fields.h"
#include "app/viewer/ui/panels/bars.h"
#include "app/viewer/workspace/keyframe_actions.h"

namespace twinray::viewer {
namespace {

bool edit_frame(const char* label, uint32_t& frame) {
  ImGui::PushID(label);
  ImGui::AlignTextToFramePadding();
  text(label, color::quiet_text);
  ImGui::SameLine(0, scaled(6));
  ImGui::SetNextItemWidth(scaled(48));
  const bool has_changed = edit_value(frame, {.range = {0, most_frames - 1}});
  ImGui::PopID();
  return has_changed;
}

void draw_transport(UiContext& ui) {
  Playhead& playhead = ui.workspace.playhead;
  if (tool_button(icon::rewind, false, "Go to the first frame (Shift+Left)")) playhead.go_to(0);
  ImGui::SameLine(0, scaled(2));
  if (tool_button(playhead.is_playing() ? icon::pause : icon::play, playhead.is_playing(),
                  "Play or stop (Shift+Space)"))
    toggle_playing(ui);
  ImGui::SameLine();
  if (uint32_t frame = playhead.frame(); edit_frame("Frame", frame)) playhead.go_to(frame);
  ImGui::SameLine(0, scaled(6));
  if (uint32_t last = playhead.last_frame(); edit_frame("of", last)) playhead.set_last_frame(last);
}

void draw_key_controls(Workspace& workspace) {
  if (tool_button("Key camera", false, "Set a key on the camera, at the present view (Shift+K)")) key_camera(workspace);
  ImGui::SameLine(0, scaled(4));
  ImGui::BeginDisabled(workspace.document.selected().empty());
  if (tool_button("Key selection", false, "Set a key on its position, rotation and scale (K)"))
    key_selection(workspace);
  ImGui::EndDisabled();

  const Keyframe* key = present_key(workspace);
  if (key == nullptr) return;
  Interpolation interpolation = key->interpolation;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(scaled(84));
  if (edit_value(interpolation, {})) change_keys(workspace, interpolation);
  tooltip("How the values go from this key to the next");
  if (side_button(icon::remove, "Remove this key (Alt+K)")) change_keys(workspace, std::nullopt);
}

/// The strip that frames are laid out along.
struct FrameAxis {
  Rectangle area;
  double last_frame;

  float x_of(double frame) const { return rint(area.corner.x + area.size.x * static_cast<float>(frame / last_frame)); }
  double frame_at(float x) const { return clamp<double>((x - area.corner.x) / area.size.x, 0, 1) * last_frame; }
};

void draw_ticks(const FrameAxis& axis) {
  double step = 1;
  for (int turn = 0; step * axis.area.size.x / axis.last_frame < scaled(52); ++turn) step *= turn % 3 == 1 ? 2.5 : 2;
  for (int tick = 0; tick * step <= axis.last_frame; ++tick) {
    const Vec2 top(axis.x_of(tick * step), axis.area.corner.y);
    ImGui::GetWindowDrawList()->AddRectFilled(top, top + Vec2(scaled(1), axis.area.size.y), color::line);
    paint_text(top + scaled(4, 1), fmt::format("{:.0f}", tick * step), color::faint_text);
  }
}

/// Draws a row of keys. A cursor near one pulls `frame` to it.
void draw_keys(const FrameAxis& axis, const Curves* curves, double fps, float height, ImU32 color, double& frame) {
  if (curves == nullptr) return;
  const float radius = scaled(5);
  for (const Keyframe& key : curves->keyframes()) {
    if (key.time < 0) continue;
    const Vec2 center(axis.x_of(key.time * fps), axis.area.corner.y + height);
    ImGui::GetWindowDrawList()->AddNgonFilled(center, radius, color, 4);
    if (glm::distance(center, Vec2(ImGui::GetMousePos())) < radius) frame = key.time * fps;
  }
}

void draw_track(Workspace& workspace) {
  const Vec2 corner = ImGui::GetCursorScreenPos();
  const Vec2 size(max(ImGui::GetContentRegionAvail().x, scaled(40)), scaled(42));
  ImGui::InvisibleButton("track", size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + size, color::bar, scaled(4));

  Playhead& playhead = workspace.playhead;
  const FrameAxis axis{{corner + scaled(10, 0), size - scaled(36, 0)}, static_cast<double>(playhead.last_frame())};
  draw_ticks(axis);
  const float x = axis.x_of(playhead.frame());
  list.AddRectFilled({x - scaled(1), corner.y}, {x + scaled(1), corner.y + size.y}, color::text);

  const Scene& scene = workspace.document.scene();
  const double fps = scene.settings.fps;
  double frame = axis.frame_at(ImGui::GetMousePos().x);
  draw_keys(axis, curves_of(workspace.viewpoint.chosen(scene).camera.motion), fps, scaled(23), color::axes[2], frame);
  for (const NodePath& path : workspace.document.selected())
    draw_keys(axis, curves_of(scene.node(path.back()).motion), fps, scaled(35), color::selection, frame);
  if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) return;
  playhead.set_last_frame(playhead.last_frame());  // Otherwise the strip could shrink under the cursor.
  playhead.go_to(std::llround(frame));
}

}  // namespace

void draw_timeline(UiContext& ui, const Rectangle& area) {
  panel("timeline", area, color::panel, scaled(12, 7), [&] {
    draw_transport(ui);
    ImGui::SameLine(0, scaled(14));
    draw_key_controls(ui.workspace);
    draw_track(ui.workspace);
  });
}

}  // namespace twinray::viewer
