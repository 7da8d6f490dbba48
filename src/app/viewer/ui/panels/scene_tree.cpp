#include "app/viewer/ui/panels/scene_tree.h"

#include <algorithm>
#include <cstring>

#include "app/viewer/ui/common/widgets.h"
#include "app/viewer/ui/panels/bars.h"
#include "app/viewer/workspace/actions.h"
#include "app/viewer/workspace/camera_actions.h"

namespace twinray::viewer {
namespace {

float row_height() { return scaled(22); }

const char* icon_of(const Node& node) {
  if (node.shape) return icon::cube;
  if (node.light) return icon::light;
  return node.instance ? icon::instance : icon::group;
}

/// Calls visit(path) for the nodes below the path, and for those below each for which it returns true.
void walk(const Scene& scene, const NodePath& path, const std::function<bool(const NodePath&)>& visit) {
  for (const NodeId id : nodes_below(scene.node(path.empty() ? Scene::root : path.back()))) {
    if (const NodePath below = extended(path, id); visit(below)) walk(scene, below, visit);
  }
}

constexpr const char* dragged_node = "node";

/// Lets a node be dropped on the last item, which makes it a child of `parent`.
void take_dropped_node(Workspace& workspace, const NodePath& parent) {
  if (!ImGui::BeginDragDropTarget()) return;
  if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(dragged_node)) {
    NodePath path(static_cast<size_t>(payload->DataSize) / sizeof(NodeId));
    std::memcpy(path.data(), payload->Data, path.size() * sizeof(NodeId));
    if (path != parent) reparent_node(workspace, path, parent);
  }
  ImGui::EndDragDropTarget();
}

}  // namespace

void SceneTree::draw(UiContext& ui, const Rectangle& area) {
  if (scenes_opened_ != ui.workspace.scenes_opened) {
    *this = {};
    scenes_opened_ = ui.workspace.scenes_opened;
  }
  panel("tree", area, color::panel, scaled(12, 8), [&] {
    ImGui::AlignTextToFramePadding();
    heading("Scene");
    ImGui::SameLine(scaled(68));
    const float add_width = ImGui::GetFrameHeight() + scaled(4);
    ImGui::SetNextItemWidth(-add_width - ImGui::GetStyle().ItemSpacing.x);
    if (ImGui::InputTextWithHint("##search", "Search", &search_)) listed_ = 0;
    ImGui::SameLine();
    if (button(icon::plus, false, add_width)) ui.wants_add_menu = true;
    tooltip("Add a shape or a light (Shift+A)");

    ImGui::PushStyleColor(ImGuiCol_ChildBg, color::bar);
    if (ImGui::BeginChild("rows")) draw_rows(ui);
    ImGui::EndChild();
    take_dropped_node(ui.workspace, {});
    ImGui::PopStyleColor();
  });
}

void SceneTree::follow_selection(const NodePath& selection) {
  if (selection == selection_) return;
  selection_ = selection;
  must_scroll_ = true;
  for (size_t length = 1; length < selection.size(); ++length) {
    const auto steps = std::span(selection).first(length);
    if (open_.emplace(steps.begin(), steps.end()).second) listed_ = 0;
  }
}

void SceneTree::list_rows(const Scene& scene) {
  if (std::exchange(listed_, scene.nodes_revision()) == scene.nodes_revision()) return;
  rows_.clear();
  std::vector<bool> is_searched(scene.nodes().size());
  walk(scene, {}, [&](const NodePath& path) {
    if (search_.empty()) {
      rows_.push_back(path);
      return open_.contains(path);
    }
    // Search a prototype's nodes only once, through its first instance.
    const auto index = static_cast<size_t>(path.back());
    if (is_searched[index]) return false;
    is_searched[index] = true;
    if (strcasestr(label_of(scene, path.back()).c_str(), search_.c_str()) != nullptr) rows_.push_back(path);
    return true;
  });
}

void SceneTree::draw_rows(UiContext& ui) {
  const Snapshot scene = ui.workspace.document.snapshot();
  follow_selection(ui.workspace.document.selection());
  list_rows(*scene);
  if (rows_.empty() && ui.workspace.file.has_scene()) {
    paint_text(Vec2(ImGui::GetCursorScreenPos()) + scaled(10, 8),
               search_.empty() ? "The scene is empty" : "No name has that in it", color::faint_text);
  }

  if (const auto row = must_scroll_ ? std::ranges::find(rows_, selection_) : rows_.end(); row != rows_.end()) {
    const float top = static_cast<float>(row - rows_.begin()) * row_height();
    const float room = ImGui::GetWindowHeight() - row_height();
    if (top < ImGui::GetScrollY() || top > ImGui::GetScrollY() + room) ImGui::SetScrollY(max(top - room / 2, 0.0f));
  }
  must_scroll_ = false;

  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, Vec2(0));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows_.size()), row_height());
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      ImGui::PushID(row);
      draw_row(ui, *scene, rows_[row]);
      ImGui::PopID();
    }
  }
  ImGui::PopStyleVar();

  if (ImGui::IsWindowHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) ImGui::OpenPopup("object");
  if (ImGui::BeginPopup("object")) {
    draw_menu_items(ui, object_menu());
    ImGui::EndPopup();
  }
}

void SceneTree::select_row(Document& document, const NodePath& path) {
  const auto active = std::ranges::find(rows_, selection_);
  if (ImGui::GetIO().KeyCtrl) {
    document.toggle(path);
  } else if (ImGui::GetIO().KeyShift && active != rows_.end()) {
    const auto clicked = std::ranges::find(rows_, path);
    NodePaths range(std::min(active, clicked), std::max(active, clicked) + 1);
    if (clicked < active) std::ranges::reverse(range);
    document.select_all(std::move(range));
  } else {
    document.select(path);
  }
  selection_ = document.selection();
}

void SceneTree::draw_row(UiContext& ui, const Scene& scene, const NodePath& path) {
  Document& document = ui.workspace.document;
  const Node& node = scene.node(path.back());
  const Vec2 corner = Vec2(ImGui::GetCursorScreenPos()) + scaled(4, 3);
  const float cell = scaled(20);
  const float arrow_x = search_.empty() ? scaled(14) * static_cast<float>(path.size() - 1) : 0;
  const float eye_x = ImGui::GetContentRegionAvail().x - cell - scaled(8);
  const float cursor_x = ImGui::GetMousePos().x - corner.x;
  const bool can_open = search_.empty() && (node.instance || !node.children.empty());
  const bool is_on_arrow = can_open && cursor_x < arrow_x + cell;
  const bool is_on_eye = cursor_x > eye_x - scaled(4);
  const bool is_selected = document.is_selected(path);

  ImGui::PushStyleColor(ImGuiCol_HeaderHovered, is_selected ? color::accent : color::control);
  const bool is_clicked = ImGui::Selectable("##row", is_selected, 0, {0, row_height()});
  ImGui::PopStyleColor();
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload(dragged_node, path.data(), path.size() * sizeof(NodeId), ImGuiCond_Once);
    text(is_selected ? selection_label(ui.workspace) : label_of(scene, path.back()));
    ImGui::EndDragDropSource();
  }
  take_dropped_node(ui.workspace, path);
  if (is_clicked && is_on_arrow) {
    if (open_.erase(path) == 0) open_.insert(path);
    listed_ = 0;
  } else if (is_clicked && is_on_eye) {
    toggle_visibility(ui.workspace, {path});
  } else if (is_clicked || (ImGui::IsItemClicked(ImGuiMouseButton_Right) && !is_selected)) {
    select_row(document, path);
  } else if (is_selected && !is_on_arrow && !is_on_eye && ImGui::IsItemHovered() &&
             ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    frame_selection(ui.workspace);
  }

  const bool is_drawn = std::ranges::all_of(path, [&](NodeId id) { return scene.node(id).visible; });
  const ImU32 quiet = is_selected ? color::text : color::quiet_text;
  const ImU32 faint = is_selected ? color::text : color::faint_text;
  if (can_open) paint_text(corner + Vec2(arrow_x, 0), open_.contains(path) ? icon::open : icon::closed, quiet);
  paint_text(corner + Vec2(arrow_x + cell - scaled(2), 0), icon_of(node), is_drawn ? quiet : faint);
  paint_text(corner + Vec2(arrow_x + 2 * cell, 0), label_of(scene, path.back()), is_drawn ? color::text : faint,
             eye_x - arrow_x - 2 * cell - scaled(4));
  paint_text(corner + Vec2(eye_x, 0), node.visible ? icon::eye : icon::eye_shut,
             is_on_eye && ImGui::IsItemHovered() ? color::text : faint);
}

}  // namespace twinray::viewer
