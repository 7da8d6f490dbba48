#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/viewer/edit/automatic_values.h"
#include "app/viewer/edit/creases.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/fields/fields.h"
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

ChangedField edit_pose(Pose& pose, bool& locks_scale) {
  const ChangedField changed = edit_fields(pose, nullptr, [](std::string_view name) { return name != "scale"; });
  const Vec3 before = pose.scale;
  ImGui::PushID("scale");
  begin_row("Scale");
  leave_room_for_side_button();
  const bool is_scaled = edit_value(pose.scale, {limits::positions});
  locks_scale ^= side_button(locks_scale ? icon::locked : icon::unlocked, "Whether the three keep their proportions");
  ImGui::PopID();
  for (int axis = 0; axis < 3 && is_scaled && locks_scale; ++axis) {
    if (pose.scale[axis] == before[axis]) continue;
    pose.scale = (before[axis] != 0 ? before / before[axis] : Vec3(1)) * pose.scale[axis];
    break;
  }
  return is_scaled ? "scale" : changed;
}

ChangedField edit_transform(Transform& transform, bool& locks_scale) {
  if (auto* pose = std::get_if<Pose>(&transform)) return edit_pose(*pose, locks_scale);
  auto& matrix = std::get<glm::mat4>(transform);
  const ChangedField changed = edit_matrix(matrix);
  const std::optional<Pose> pose = pose_of(matrix);
  if (!pose) return changed;
  begin_row("");
  if (!button("Convert to rotation and scale", false, ImGui::CalcItemWidth())) return changed;
  transform = *pose;
  return "transform";
}

ChangedField edit_light(UiContext& ui, const Scene& scene, const NodePath& path, Light& light) {
  const auto group_of = [](std::string_view name) {
    if (name == "direction" || name == "look_at") return "Aim";
    const bool is_rare = name == "range" || name == "falloff" || name.starts_with("ies") || name == "camera_visible" ||
                         name == "casts_shadows";
    return is_rare ? "More" : "";
  };
  const ChangedField changed = edit_in_groups(group_of, &ui, light);
  if (changed) keep_automatic_values(scene, path, light);
  return changed;
}

/// Says why a mesh that may deform cannot be edited.
void explain_deformation(UiContext& ui, const Node& node) {
  if (node.deformation) return wrapped_text("It is skinned or morphed, so it cannot be edited or subdivided.");
  wrapped_text("Its file is animated. It can be edited if the animation does not deform it.");
  if (button("Load the animation", false, ImGui::GetContentRegionAvail().x)) ui.workspace.file.load_animations();
}

ChangedField edit_shape(UiContext& ui, Node& node, bool deforms) {
  Shape& shape = node.shape.value();
  auto* mesh = std::get_if<SharedMesh>(&shape);
  if (mesh == nullptr) return edit_fields(shape);
  if (deforms) explain_deformation(ui, node);
  if ((*mesh)->has_curves()) return deforms ? std::nullopt : edit_curves(ui, *mesh);
  text_row("Triangles", format_thousands((*mesh)->triangle_count()));
  std::vector<std::string_view> names;
  for (const NamedAttribute& attribute : (*mesh)->data().attributes) names.push_back(attribute.name);
  if (!names.empty()) text_row("Attributes", fmt::to_string(fmt::join(names, ", ")));
  return std::nullopt;
}

ChangedField edit_subdivision(UiContext& ui, Node& node) {
  const ChangedField changed = edit_fields(node.subdivision);
  if (!node.shape && node.subdivision.levels > 0U) wrapped_text("To crease a part, click it again in the picture.");
  if (!node.shape || !shape_to_crease(ui.workspace.document)) return changed;
  const ChangedField crease_field = edit_creases(ui, *node.shape);
  return crease_field ? crease_field : changed;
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

}  // namespace

void draw_object_page(UiContext& ui, const Scene& scene) {
  Workspace& workspace = ui.workspace;
  const NodePath path = workspace.document.selection();
  if (!is_valid_path(scene, path))
    return wrapped_text(scene.node(Scene::root).children.empty()
                            ? "Drop a model on the window, import one with Ctrl+I, or add a shape with Shift+A."
                            : "Click something in the picture or in the list above to edit it.");

  const NodeId id = path.back();
  Node node = scene.node(id);
  ChangedField changed;
  const auto note = [&](ChangedField field) { changed = field ? field : changed; };
  ImGui::PushID(static_cast<int>(id));
  if (edit_row("Name", node.name)) changed = "name";
  if (const size_t count = workspace.document.selected().size(); count > 1)
    wrapped_text(fmt::format(
        "{} nodes are selected. This page edits the last, but gives its choice of material to all.", count));
  if (is_shared(scene, path)) wrapped_text("It is part of a prototype: an edit shows in every instance.");
  note(in_section("Transform", [&] { return edit_transform(node.transform, ui.locks_scale); }));
  if (edit_animation(node.motion)) changed = "animation";
  if (node.light) note(in_section("Light", [&] { return edit_light(ui, scene, path, *node.light); }));
  const bool has_surfaces = node.shape || node.instance || !node.children.empty();
  if (has_surfaces) draw_material_section(ui, scene);
  if (node.shape) note(in_section("Shape", [&] { return edit_shape(ui, node, may_deform(scene, path)); }));
  if (has_surfaces) note(in_section("Subdivision", [&] { return edit_subdivision(ui, node); }));
  note(in_section("Compositing", [&] { return edit_roles(scene, path, node.roles, has_surfaces); }));
  ImGui::PopID();

  if (!changed) return;
  const std::string subject = changed == "name" ? "Node" : label_of(scene, id);
  workspace.edit(fmt::format("{}: {}", subject, display_name(*changed)), [&](Scene& edited, NodePath& /*selection*/) {
    node.material = edited.node(id).material;  // Its own section may have changed it in this frame.
    edited.set_node(id, node);
  });
}

}  // namespace twinray::viewer
