#include "app/viewer/ui/viewport/gizmo_drawing.h"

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

/// Draws an axis for scaling, which ends in a square.
void draw_scale_handle(ImDrawList& list, const Gizmo::Arrow& arrow, ImU32 color) {
  draw_edged_line(std::array{arrow.tail, arrow.tip}, color, scaled(3));
  list.AddRectFilled(arrow.tip - scaled(7), arrow.tip + scaled(7), shadow);
  list.AddRectFilled(arrow.tip - scaled(6), arrow.tip + scaled(6), color);
}

}  // namespace

void draw_edged_line(std::span<const Vec2> points, ImU32 color, float width) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const auto& [paint, thickness] : {std::pair(shadow, width + scaled(2)), std::pair(color, width)}) {
    for (const Vec2 point : points) list.PathLineTo(point);
    list.PathStroke(paint, ImDrawFlags_None, thickness);
  }
}

void draw_gizmo(const Gizmo& gizmo, std::optional<Constraint> highlighted) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto color_of = [&](Kind kind, int axis) {
    return highlighted == Constraint{kind, axis} ? IM_COL32_WHITE : color::axes[axis];
  };
  for (const auto& [axis, corners] : gizmo.planes) {
    const ImU32 color = color_of(Kind::in_plane, axis);
    list.AddQuadFilled(corners[0], corners[1], corners[2], corners[3], with_alpha(color, 130));
    list.AddQuad(corners[0], corners[1], corners[2], corners[3], color, scaled(1));
  }
  for (const Gizmo::Arrow& arrow : gizmo.arrows)
    (gizmo.mode == TransformMode::move ? draw_arrow : draw_scale_handle)(list, arrow,
                                                                         color_of(Kind::along_axis, arrow.axis));
  for (const Gizmo::Arc& arc : gizmo.arcs) draw_edged_line(arc.points, color_of(Kind::along_axis, arc.axis), scaled(3));
  if (highlighted == Constraint{})
    list.AddCircleFilled(gizmo.center, gizmo.radius, color::of(0xffffff, gizmo.mode == TransformMode::move ? 110 : 40));
  list.AddCircle(gizmo.center, gizmo.radius, shadow, 0, scaled(4));
  list.AddCircle(gizmo.center, gizmo.radius, IM_COL32_WHITE, 0, scaled(2));
}

}  // namespace twinray::viewer
