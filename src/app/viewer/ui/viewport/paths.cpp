#include "app/viewer/ui/viewport/paths.h"

#include <fmt/format.h>

#include "app/session/output/trace_text.h"
#include "app/viewer/ui/common/widgets.h"

namespace twinray::viewer {
namespace {

/// The most bounces that are shown. A path through a dense medium can have thousands.
constexpr size_t max_bounces = 64;
constexpr int digits = 4;

constexpr ImU32 ray_color = color::of(0x4fd8ff);

std::span<const BounceTrace> shown_bounces(const PathTrace& path) {
  return std::span(path.bounces).first(min(path.bounces.size(), max_bounces));
}

void list_bounces(const PathTrace& path, const Scene& scene) {
  TraceWriter writer(scene);
  for (size_t index = 0; const BounceTrace& bounce : shown_bounces(path)) {
    wrapped_text(fmt::format("{}  {}", index++, writer.headline(bounce)), color::text);
    for (const auto& [label, detail] : writer.details(bounce, digits)) {
      text(label, color::faint_text);
      ImGui::SameLine(scaled(92));
      wrapped_text(detail);
    }
    ImGui::Spacing();
  }
  if (path.bounces.size() > max_bounces) wrapped_text(fmt::format("And {} more", path.bounces.size() - max_bounces));
  if (path.has_lost_roulette()) wrapped_text("Ended by Russian roulette");
  if (path.fault) wrapped_text(path.fault->what(), color::error);
}

/// Draws a world-space line, clipped to the part that is ahead of the camera.
void draw_line(const ScreenProjection& projection, DVec3 from, DVec3 to, ImU32 color, float width) {
  if (projection.depth_of(from) < projection.depth_of(to)) std::swap(from, to);
  const double far = projection.depth_of(from);
  if (const double near = projection.depth_of(to); near < far / 100)
    to = from + (to - from) * (0.99 * far / (far - near));
  const std::optional<Vec2> start = projection.to_window(from);
  const std::optional<Vec2> end = projection.to_window(to);
  if (!start || !end) return;
  ImGui::GetWindowDrawList()->AddLine(*start, *end, color::of(0, 110), width + scaled(2));
  ImGui::GetWindowDrawList()->AddLine(*start, *end, color, width);
}

void draw_path(const PathTrace& path, const ScreenProjection& projection, bool is_highlighted) {
  const auto far_along = [&](DVec3 origin, DVec3 direction) {
    return origin + direction * 2.0 * max(glm::distance(origin, projection.view.position), 1.0);
  };
  for (size_t index = 0; const BounceTrace& bounce : shown_bounces(path)) {
    const DVec3 end = is_finite(bounce.distance) ? DVec3(bounce.end()) : far_along(bounce.origin, bounce.direction);
    if (const auto& light = bounce.light; light && (is_highlighted || index == 0)) {
      const DVec3 source =
          light->is_distant ? far_along(light->origin, light->direction) : DVec3(light->origin + light->direction);
      draw_line(projection, light->origin, source, light->is_blocked ? color::error : color::warning, scaled(1));
    }
    draw_line(projection, bounce.origin, end, ray_color, scaled(is_highlighted ? 2 : 1));
    if (const std::optional<Vec2> place = projection.to_window(end); place && is_finite(bounce.distance)) {
      const std::string number = std::to_string(index);
      ImGui::GetWindowDrawList()->AddCircleFilled(*place, scaled(is_highlighted ? 10 : 3),
                                                  is_highlighted ? color::accent : ray_color);
      if (is_highlighted) paint_text(*place - text_size(number) / 2.0f, number, color::text);
    }
    ++index;
  }
}

}  // namespace

void draw_paths_page(UiContext& ui) {
  const PixelPaths* traced = ui.workspace.traced();
  if (traced == nullptr) {
    section("Paths");
    wrapped_text(
        "Click a pixel to list its first paths and draw them. Rays are blue; light samples are yellow, or red if "
        "blocked.");
    return;
  }
  section(fmt::format("Pixel {},{} on the {}", traced->pixel.x, traced->pixel.y, name_of(traced->device)));
  for (const PathTrace& path : traced->paths) {
    const bool is_open = ui.highlighted_path == path.sample;
    const std::string label = fmt::format("{}  Sample {}", is_open ? icon::open : icon::closed, path.sample);
    if (ImGui::Selectable(label.c_str(), is_open))
      ui.highlighted_path = is_open ? std::nullopt : std::optional(path.sample);
    ImGui::SameLine(scaled(112));
    text(format_vector(path.radiance(), digits), is_open ? color::text : color::quiet_text);
    if (is_open) list_bounces(path, *traced->scene);
  }
}

void draw_paths(const UiContext& ui, const ScreenProjection& projection) {
  const PixelPaths* traced = ui.workspace.traced();
  if (traced == nullptr) return;
  const bool has_one = ui.highlighted_path && *ui.highlighted_path < traced->paths.size();
  ImGui::GetWindowDrawList()->PushClipRect(projection.image_area.corner, projection.image_area.far_corner(), true);
  for (const PathTrace& path : traced->paths) {
    if (!has_one || ui.highlighted_path == path.sample) draw_path(path, projection, has_one);
  }
  ImGui::GetWindowDrawList()->PopClipRect();
}

}  // namespace twinray::viewer
