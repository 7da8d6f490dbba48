#include "app/viewer/ui/viewport/crease_tool.h"

#include "app/viewer/edit/creases.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/theme.h"

namespace twinray::viewer {
namespace {

void toggle_in_document(UiContext& ui, const MeshData& polygons, Edge edge) {
  MeshData edited = polygons;
  const size_t count = edited.creases.size();
  toggle_crease(edited, edge,
                count > 0 ? edited.creases[min<size_t>(ui.crease, count - 1)].sharpness : infinite_sharpness);
  const bool is_added = edited.creases.size() > count;
  if (is_added) ui.crease = static_cast<uint32_t>(count);
  const Shape shape = std::make_shared<const Mesh>(std::move(edited));
  ui.workspace.edit_in_one_step(is_added ? "Add a crease" : "Remove a crease",
                                Document::of_active([&](Scene& scene, const NodePath& path) {
                                  Node node = scene.node(path.back());
                                  node.shape = shape;
                                  scene.set_node(path.back(), std::move(node));
                                }));
}

}  // namespace

void update_crease_tool(UiContext& ui, const ScreenProjection& projection, bool is_hovered) {
  const Document& document = ui.workspace.document;
  const std::optional<Shape> shape = shape_to_crease(document);
  if (!shape) {
    ui.waiting_tool = WaitingTool::none;
    return;
  }

  const SharedMesh polygons = polygons_of(*shape);
  const MeshData& mesh = polygons->data();
  const Affine world_from_mesh = world_from_node(document.scene(), document.selection());
  const auto draw = [&](Edge edge, ImU32 color, float width) {
    const auto start = projection.to_window(world_from_mesh.point(mesh.positions[edge.from]));
    const auto end = projection.to_window(world_from_mesh.point(mesh.positions[edge.to]));
    if (!start || !end || !(glm::length(*start) + glm::length(*end) < 1e6f)) return;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    edge.from == edge.to ? list.AddCircleFilled(*start, scaled(2 * width), color)
                         : list.AddLine(*start, *end, color, scaled(width));
  };
  if (mesh.indices.size() <= max_wireframe_triangles) {
    for (const Edge edge : edges_of(mesh)) draw(edge, color::of(0, 140), 1);
  }
  for (size_t index = 0; index < min(mesh.creases.size(), max_wireframe_triangles); ++index)
    draw({mesh.creases[index].from, mesh.creases[index].to}, color::error, 2.5f);
  if (ui.crease < mesh.creases.size())
    draw({mesh.creases[ui.crease].from, mesh.creases[ui.crease].to}, IM_COL32_WHITE, 2.5f);

  const bool is_clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (!is_hovered || (ImGui::IsAnyMouseDown() && !is_clicked)) return;
  const std::optional<Edge> edge = pick_edge(mesh, world_from_mesh, projection, ImGui::GetMousePos(), scaled(8));
  if (edge) draw(*edge, color::warning, 3);
  if (edge && is_clicked) toggle_in_document(ui, mesh, *edge);
}

}  // namespace twinray::viewer
