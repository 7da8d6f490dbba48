#include "app/viewer/ui/viewport/viewport.h"

#include <fmt/format.h>
#include <glm/common.hpp>

#include "app/viewer/ui/common/widgets.h"
#include "app/viewer/ui/viewport/crease_tool.h"
#include "app/viewer/ui/viewport/overlays.h"
#include "app/viewer/ui/viewport/paths.h"
#include "app/viewer/workspace/camera_actions.h"

namespace twinray::viewer {
namespace {

constexpr uint64_t max_outlined_shapes = 1 << 18;  // Drawing more would make the window unresponsive.

Rgb rgb_of(ImU32 color) {
  const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(color);
  return {parts.x, parts.y, parts.z};
}

/// Handles a click at a point of the image. A click beside the image has no point, and clears the selection.
void click(UiContext& ui, std::optional<Vec2> point) {
  const bool extends = ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl;
  if (!point) return extends ? void() : ui.workspace.document.select({});
  ui.traces_pixels ? ui.workspace.trace_at(*point) : ui.workspace.select_at(*point, extends);
}

/// Says in a corner how the frame differs from the plain render.
void draw_signs(const Frame& frame, const Workspace& workspace, const Rectangle& area) {
  Vec2 place(area.far_corner().x - scaled(10), area.corner.y + scaled(workspace.rendering.is_comparing() ? 46 : 10));
  const auto sign = [&](bool applies, std::string_view words, const char* symbol, ImU32 color) {
    if (applies) place.y = draw_chip(place, {1, 0}, words, symbol, color).far_corner().y + scaled(4);
  };
  sign(frame.is_denoised, "Denoised", icon::magic, color::good);
  sign(workspace.viewpoint.moves_camera, "Moving the camera", icon::camera, color::warning);
}

}  // namespace

void Viewport::load_frame(Workspace& workspace) {
  const Frame& frame = workspace.rendering.frame().value();
  has_image_ = false;
  try {
    canvas_.load(frame);
    has_image_ = true;
  } catch (const gl::InteropError& error) {
    workspace.rendering.disable_interop(fmt::format("OpenGL may be on another card or machine ({})", error.what()));
  } catch (const DeviceError&) {
    workspace.notices.add_failure("The picture cannot be shown", std::current_exception());
  }
  if (has_image_ && std::holds_alternative<DevicePixels>(frame.primary.pixels) &&
      !std::exchange(has_reported_interop_, true)) {
    workspace.notices.add(Severity::info, "The GPU's frames go straight to OpenGL, through interop");
  }
}

void Viewport::sync_with(const Document& document) {
  const Scene& scene = document.scene();
  const bool have_nodes_changed = std::exchange(synced_revision_, scene.nodes_revision()) != scene.nodes_revision();
  if (have_nodes_changed) light_tool_.find_in(scene);
  if (!have_nodes_changed && synced_selection_ == document.selected()) return;

  if (synced_selection_ != document.selected()) transform_tool_.release();
  synced_selection_ = document.selected();
  const SubtreeGeometry geometry = synced_selection_.empty()
                                       ? SubtreeGeometry()
                                       : joint_geometry(scene, outermost(synced_selection_), max_outlined_shapes);
  canvas_.select(geometry);
  anchor_ = geometry.bounds.center();
}

void Viewport::draw(UiContext& ui, const Rectangle& area) {
  Workspace& workspace = ui.workspace;
  sync_with(workspace.document);
  ui.pixel_readout.clear();
  if (!has_image_ || area.is_empty()) {
    navigator_.release();
    transform_tool_.release();
    light_tool_.release();
  }
  panel("viewport", area, color::none, Vec2(0), [&] {
    ImGui::InvisibleButton(
        "picture", area.size,
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    const bool is_hovered = ImGui::IsItemHovered();

    Rectangle free = area;
    if (has_image_) free.size.y -= draw_frame(ui, *workspace.rendering.frame(), area, is_hovered && !is_over_notice_);
    if (const std::string activity = workspace.activity(); !activity.empty()) {
      draw_chip(area.center(), Vec2(0.5f), activity + "…", icon::waiting, color::quiet_text, area.size.x);
    }
    const auto hint = [&](std::string_view words) {
      draw_chip({area.center().x, area.corner.y + scaled(10)}, {0.5f, 0}, words);
    };
    if (transform_tool_.is_active()) hint(transform_tool_.hint());
    if (ui.waiting_tool == WaitingTool::focus) hint("Click what is to be in focus     Esc: cancel");
    if (ui.waiting_tool == WaitingTool::region) hint("Drag the region to render     Esc: cancel");
    if (ui.waiting_tool == WaitingTool::crease)
      hint("Click an edge or a corner to add or remove a crease     Esc: finish");

    Notice* notice = draw_notices(workspace.notices, free);
    is_over_notice_ = notice != nullptr && is_hovered;
    if (is_over_notice_) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (is_over_notice_ && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) notice->is_dismissed = true;
  });
  ui.wanted_transform.reset();
}

void Viewport::begin_any_drag() {
  for (const int button : {ImGuiMouseButton_Left, ImGuiMouseButton_Middle, ImGuiMouseButton_Right}) {
    if (ImGui::IsMouseClicked(button)) navigator_.begin_drag(button);
  }
}

void Viewport::navigate_or_click(UiContext& ui, const ScreenProjection& projection, bool is_hovered) {
  const Rectangle& image_area = projection.image_area;
  const bool is_clicked = navigator_.update(ui, image_area, is_hovered && !transform_tool_.is_active());
  if (ui.waiting_tool == WaitingTool::crease) return update_crease_tool(ui, projection, is_hovered, is_clicked);
  const Vec2 cursor = ImGui::GetMousePos();
  if (is_clicked)
    click(ui, image_area.contains(cursor) ? std::optional(image_area.fraction_at(cursor + 0.5f)) : std::nullopt);
}

float Viewport::draw_frame(UiContext& ui, const Frame& frame, const Rectangle& area, bool is_hovered) {
  Workspace& workspace = ui.workspace;
  const RenderSettings& settings = frame.request.scene->settings;
  const Rectangle image_area = area.fitting({settings.width, settings.height});
  const ScreenProjection projection{view_of(frame.request.camera, settings.aspect()), image_area};
  const bool can_overlay = frame.request.camera.is_rectilinear();  // Overlays are drawn with straight lines.
  const bool is_comparing = frame.secondary || frame.request.reference;
  const bool shows_heat_map = ui.shows_difference && frame.difference;
  if (ui.waiting_tool == WaitingTool::crease && (ui.wanted_transform || !can_overlay))
    ui.waiting_tool = WaitingTool::none;
  const bool is_creasing = ui.waiting_tool == WaitingTool::crease;
  const bool allows_tools = !shows_heat_map && !ui.traces_pixels && can_overlay && !is_creasing;
  const bool shows_overlays = ui.shows_overlays && allows_tools;

  const gl::DrawOptions draw_options{.size = image_area.size,
                                     .display = frame.shows_radiance ? workspace.document.scene().display : Display(),
                                     .split = ui.split,
                                     .shows_difference = shows_heat_map,
                                     .outline_radius = shows_overlays ? scaled(1) : 0,
                                     .outline_color = rgb_of(color::selection)};
  paint_texture(canvas_.texture_for(draw_options), image_area);

  if (ui.traces_pixels && can_overlay) draw_paths(ui, projection);

  // The first of these tools that uses the mouse hides it from the later ones.
  bool is_taken = update_waiting_tool(ui, image_area, is_hovered);
  if (is_taken || workspace.document.selection().empty() || !allows_tools) {
    transform_tool_.release();
  } else {
    is_taken = transform_tool_.update(ui, projection, anchor_, is_hovered);
  }
  if (is_comparing && !shows_heat_map) is_taken = update_split(ui, image_area, is_hovered && !is_taken) || is_taken;
  if (shows_overlays) {
    is_taken = light_tool_.update(ui, projection, is_hovered && !is_taken) || is_taken;
  } else {
    light_tool_.release();
  }
  if (is_hovered && !is_taken) begin_any_drag();

  const Vec2 cursor = ImGui::GetMousePos();
  navigate_or_click(ui, projection, is_hovered);
  if (is_hovered && image_area.contains(cursor) && !ImGui::IsAnyMouseDown()) {
    const auto [pixel, value] = canvas_.probe(image_area.fraction_at(cursor + 0.5f), draw_options);
    ui.pixel_readout = fmt::format("Pixel {}, {}     {}R {:.4g}   G {:.4g}   B {:.4g}", pixel.x, pixel.y,
                                   shows_heat_map ? "Gap   " : "", value.x, value.y, value.z);
  }
  draw_signs(frame, workspace, area);
  return is_comparing ? draw_comparison(frame, area, shows_heat_map) : 0;
}

bool Viewport::update_split(UiContext& ui, const Rectangle& image_area, bool is_hovered) {
  const Vec2 cursor = ImGui::GetMousePos();
  const bool is_near = is_hovered && abs(cursor.x - image_area.corner.x - ui.split * image_area.size.x) < scaled(14);
  if (is_near && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) is_dragging_split_ = true;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) is_dragging_split_ = false;
  if (is_dragging_split_) ui.split = clamp(image_area.fraction_at(cursor).x, 0.0f, 1.0f);

  const bool is_highlighted = is_dragging_split_ || (is_near && !ImGui::IsAnyMouseDown());
  if (is_highlighted) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  draw_split(image_area, ui.split, is_highlighted);
  return is_dragging_split_;
}

bool Viewport::update_waiting_tool(UiContext& ui, const Rectangle& image_area, bool is_hovered) {
  const Vec2 point = glm::clamp(image_area.fraction_at(Vec2(ImGui::GetMousePos()) + 0.5f), 0.0f, 1.0f);
  const WaitingTool tool = ui.waiting_tool;
  if (tool != WaitingTool::region) region_start_.reset();
  if (is_hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    if (tool == WaitingTool::region) region_start_ = point;
    if (tool == WaitingTool::focus) {
      focus_at(ui.workspace, point);
      ui.waiting_tool = WaitingTool::none;
    }
  }

  std::optional<Region>& chosen = ui.workspace.rendering.mode.region;
  std::optional<Region> region = ui.workspace.rendering.is_comparing() ? std::nullopt : chosen;
  if (region_start_) region = {glm::min(*region_start_, point), glm::max(*region_start_, point)};
  if (region_start_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    const Vec2 size = (region->upper - region->lower) * image_area.size;
    if (min(size.x, size.y) > scaled(3)) chosen = region;
    ui.waiting_tool = WaitingTool::none;
  }
  if (region) {
    ImGui::GetWindowDrawList()->AddRect(glm::round(image_area.corner + region->lower * image_area.size) - scaled(1),
                                        glm::round(image_area.corner + region->upper * image_area.size) + scaled(1),
                                        color::error, 0, ImDrawFlags_None, scaled(1));
  }
  return tool == WaitingTool::focus || tool == WaitingTool::region;
}

}  // namespace twinray::viewer
