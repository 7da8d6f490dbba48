#include <fmt/format.h>

#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/panels/fields.h"
#include "app/viewer/ui/panels/inspector.h"

namespace twinray::viewer {
namespace {

ChangedField edit_matrix(glm::mat4& matrix) {
  constexpr std::array<std::string_view, 4> columns{"X axis", "Y axis", "Z axis", "translate"};
  ChangedField changed;
  for (const int column : {3, 0, 1, 2}) {
    Vec3 vector = matrix[column];
    if (!edit_row(display_name(columns[column]), vector, {limits::positions})) continue;
    matrix[column] = {vector, matrix[column].w};
    changed = columns[column];
  }
  return changed;
}

ChangedField edit_transform(Transform& transform) {
  if (auto* pose = std::get_if<Pose>(&transform)) return edit_fields(*pose);
  auto& matrix = std::get<glm::mat4>(transform);
  const ChangedField changed = edit_matrix(matrix);
  const std::optional<Pose> pose = pose_of(matrix);
  if (!pose) return changed;
  begin_row("");
  if (!button("Convert to rotation and scale", false, ImGui::CalcItemWidth())) return changed;
  transform = *pose;
  return "transform";
}

ChangedField edit_shape(Shape& shape) {
  if (const auto* mesh = std::get_if<SharedMesh>(&shape)) {
    begin_row("Triangles");
    ImGui::AlignTextToFramePadding();
    text(format_thousands((*mesh)->triangle_count()));
  }
  return edit_fields(shape);
}

/// Shows the roles that a node has, with those that it inherits. A change gives it its own.
ChangedField edit_roles(const Scene& scene, const NodePath& path, NodeRoles& own, bool has_surfaces) {
  Roles roles = Roles().with(scene.node(Scene::root).roles);
  for (const NodeId id : path) roles = roles.with(scene.node(id).roles);
  ChangedField changed;
  const auto edit_flag = [&](std::string_view name, bool value, std::optional<bool>& target) {
    if (!has_surfaces || !edit_row(display_name(name), value, {.help = help_for(name)})) return;
    target = value;
    changed = name;
  };
  edit_flag("shadow_catcher", roles.is_shadow_catcher, own.shadow_catcher);
  edit_flag("holdout", roles.is_holdout, own.holdout);
  edit_flag("camera_visible", roles.is_camera_visible, own.camera_visible);
  edit_flag("casts_shadows", roles.casts_shadows, own.casts_shadows);
  if (edit_row("Light group", own.light_group, {.help = help_for("light_group")})) changed = "light_group";
  return changed;
}

/// Draws rows under a title, which also keeps their control IDs apart from those of other sections.
ChangedField in_section(const char* title, const std::function<ChangedField()>& edit_rows) {
  section(title);
  ImGui::PushID(title);
  const ChangedField changed = edit_rows();
  ImGui::PopID();
  return changed;
}

/// Draws the Material section. Returns whether the node was given another of the scene's materials.
bool draw_material(Workspace& workspace, const Scene& scene, const NodePath& path, Node& node) {
  section("Material");
  const float new_width = scaled(48);
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  begin_row("Uses");
  ImGui::SetNextItemWidth(max(ImGui::CalcItemWidth() - new_width - gap, 1.0f));
  const std::optional<MaterialId> own = node.material;
  const std::optional<MaterialId> shown = material_at(scene, path);
  const std::string none = "None of its own";
  const bool has_changed =
      choose_material("material", scene, node.material, none, shown ? label_of(scene, *shown) + " (inherited)" : none);
  ImGui::SameLine(0, gap);
  if (button("New", false, new_width)) workspace.edit("New material", give_own_material);
  tooltip("Give this node a copy of the material, to edit without changing any other");

  if (own && own != shown) wrapped_text("An instance above this node replaces its material with the one below.");
  if (shown) draw_material_fields(workspace, *shown);
  if (!own && node.instance) wrapped_text("Its parts may have materials of their own. Click one again to select it.");
  return has_changed;
}

}  // namespace

void draw_object_page(Workspace& workspace, const Scene& scene) {
  const NodePath path = workspace.document.selection();
  if (!is_valid_path(scene, path))
    return wrapped_text("Click something in the picture or in the list above to edit it.");

  const NodeId id = path.back();
  Node node = scene.node(id);
  ChangedField changed;
  const auto note = [&](ChangedField field) { changed = field ? field : changed; };
  ImGui::PushID(static_cast<int>(id));
  if (edit_row("Name", node.name)) changed = "name";
  if (edit_row("Visible", node.visible)) changed = "visible";
  if (is_shared(scene, path)) wrapped_text("It is part of a prototype: an edit shows in every instance.");
  note(in_section("Transform", [&] { return edit_transform(node.transform); }));
  if (edit_animation(node.motion)) changed = "animation";
  if (node.light) note(in_section("Light", [&] { return edit_fields(*node.light, &workspace); }));
  const bool has_surfaces = node.shape || node.instance || !node.children.empty();
  if (has_surfaces && draw_material(workspace, scene, path, node)) changed = "material";
  if (node.shape) note(in_section("Shape", [&] { return edit_shape(*node.shape); }));
  note(in_section("Compositing", [&] { return edit_roles(scene, path, node.roles, has_surfaces); }));
  ImGui::PopID();

  if (!changed) return;
  const std::string subject = changed == "name" ? "Node" : label_of(scene, id);
  workspace.edit(fmt::format("{}: {}", subject, display_name(*changed)),
                 [&](Scene& edited, NodePath& /*selection*/) { edited.set_node(id, node); });
}

}  // namespace twinray::viewer
