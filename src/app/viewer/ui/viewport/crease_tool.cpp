#include "app/viewer/ui/viewport/crease_tool.h"

#include <array>
#include <set>

#include "app/viewer/edit/creases.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/theme.h"

namespace twinray::viewer {
namespace {

struct Wireframe {
  const MeshData& mesh;
  Affine world_from_mesh;
  const ScreenProjection& projection;

  void draw_edge(Edge edge, ImU32 color, float width) const {
    const auto start = projection.to_window(world_from_mesh.point(mesh.positions[edge.from]));
    const auto end = projection.to_window(world_from_mesh.point(mesh.positions[edge.to]));
    if (!start || !end || !(glm::length(*start) + glm::length(*end) < 1e6f)) return;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    edge.from == edge.to ? list.AddCircleFilled(*start, scaled(2 * width), color)
                         : list.AddLine(*start, *end, color, scaled(width));
  }

  /// Draws the edges and the creases. Those that only polygons on the far side have are faint.
  void draw(uint32_t chosen_crease) const {
    // Vertices are split at seams, so an edge is known by the sum of its ends.
    const auto key_of = [&](Edge edge) {
      const Vec3 total = mesh.positions[edge.from] + mesh.positions[edge.to];
      return is_finite(total) ? std::array{total.x, total.y, total.z} : std::array<float, 3>{};
    };
    const bool is_small = mesh.indices.size() <= max_wireframe_triangles;
    std::set<std::array<float, 3>> in_front;
    if (is_small) {
      for (const Edge edge : edges_of(mesh)) draw_edge(edge, color::of(0x909090, 60), 1);
      for (const Edge edge : front_edges_of(mesh, world_from_mesh, projection)) {
        draw_edge(edge, color::of(0, 170), 2);
        draw_edge(edge, color::quiet_text, 1);  // It shows against any picture.
        in_front.insert({key_of(edge), key_of({edge.from, edge.from})});
      }
    }
    for (size_t index = 0; index < min(mesh.creases.size(), max_wireframe_triangles); ++index) {
      const Edge edge{mesh.creases[index].from, mesh.creases[index].to};
      draw_edge(edge, index == chosen_crease ? IM_COL32_WHITE : color::error,
                is_small && !in_front.contains(key_of(edge)) ? 0.7f : 2.5f);
    }
  }
};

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

void update_crease_tool(UiContext& ui, const ScreenProjection& projection, bool is_hovered, bool is_clicked) {
  const Document& document = ui.workspace.document;
  const std::optional<Shape> shape = shape_to_crease(document);
  if (!shape) {
    ui.waiting_tool = WaitingTool::none;
    return;
  }

  const SharedMesh polygons = polygons_of(*shape);
  const Wireframe wireframe{polygons->data(), world_from_node(document.scene(), document.selection()), projection};
  wireframe.draw(ui.crease);
  if (!is_hovered || ImGui::IsAnyMouseDown()) return;
  if (!is_clicked && wireframe.mesh.indices.size() > max_hover_triangles) return;
  const std::optional<Edge> edge =
      pick_edge(wireframe.mesh, wireframe.world_from_mesh, projection, ImGui::GetMousePos(), scaled(8));
  if (edge) wireframe.draw_edge(*edge, color::warning, 3);
  if (edge && is_clicked) toggle_in_document(ui, wireframe.mesh, *edge);
}

}  // namespace twinray::viewer
