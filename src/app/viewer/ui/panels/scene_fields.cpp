// The controls for values that name something: an image, or a material.

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/panels/fields.h"
#include "app/viewer/workspace/workspace.h"
#include "scene/graph/node_path.h"

namespace twinray::viewer {

namespace {

/// Returns the title of the folded group that a field of a material is in. The main fields are in none.
std::string_view group_of(std::string_view field) {
  constexpr auto prefixes = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"specular", "Specular"},       {"clearcoat", "Clear coat"},     {"sheen", "Sheen"},
       {"iridescence", "Iridescence"}, {"film_", "Iridescence"},        {"emi", "Emission"},
       {"unlit", "Emission"},          {"light_only", "Emission"},      {"normal_", "Normal and bump"},
       {"bump", "Normal and bump"},    {"relief", "Normal and bump"},   {"opacity", "Visibility"},
       {"camera_", "Visibility"},      {"one_sided", "Visibility"},     {"cull_back", "Visibility"},
       {"anisotropy", "Microfacets"},  {"distribution", "Microfacets"}, {"multiple_scattering", "Microfacets"},
       {"medium", "Interior"},         {"priority", "Interior"}});
  const auto* found = std::ranges::find_if(prefixes, [&](const auto& entry) { return field.starts_with(entry.first); });
  return found != prefixes.end() ? found->second : "";
}

/// Lists the groups that a material has fields in, in the order of those.
std::vector<std::string_view> groups_of(const Material& material) {
  std::vector<std::string_view> groups{""};
  const auto note = [&](const auto& field, const auto& /*value*/) {
    if (std::ranges::count(groups, group_of(field.name)) == 0) groups.push_back(group_of(field.name));
  };
  std::visit([&](const auto& bsdf) { for_each_field(bsdf, note); }, material.bsdf_params);
  for_each_field(material, note);
  return groups;
}

}  // namespace

bool edit_value(SharedImage& image, const FieldStyle& style) {
  Workspace& workspace = *style.workspace;
  const ImGuiID control = ImGui::GetID("image");
  const float width = ImGui::CalcItemWidth() - (image ? side_button_room() : 0);
  if (button(image ? std::string_view(image->name()) : "Open…", false, width)) workspace.ask_for_image(control);
  if (image && side_button(icon::remove, "Remove the image")) {
    image = nullptr;
    return true;
  }
  const SharedImage chosen = workspace.take_image(control);
  if (chosen) image = chosen;
  return chosen != nullptr;
}

bool choose_material(const char* id, const Scene& scene, std::optional<MaterialId>& material, const std::string& none,
                     const std::string& fallback) {
  const auto label_at = [&](size_t index) {
    return index == 0 ? none : label_of(scene, static_cast<MaterialId>(index - 1));
  };
  const size_t present = material ? static_cast<size_t>(*material) + 1 : 0;
  const std::string shown = material ? label_at(present) : fallback;
  const size_t chosen = drop_down(id, shown, scene.materials().size() + 1, label_at, present).value_or(present);
  material = chosen == 0 ? std::nullopt : std::optional(static_cast<MaterialId>(chosen - 1));
  return chosen != present;
}

void draw_material_fields(Workspace& workspace, MaterialId id) {
  Material material = workspace.document.scene().material(id);
  ImGui::PushID("material fields");
  ChangedField changed = edit_row("Name", material.name) ? ChangedField("name") : std::nullopt;
  for (const std::string_view group : groups_of(material)) {
    if (!group.empty() && !ImGui::TreeNodeEx(std::string(group).c_str(),
                                             ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth))
      continue;
    const FieldFilter is_in_group = [&](std::string_view field) { return group_of(field) == group; };
    if (const ChangedField field = edit_fields(material.bsdf_params, &workspace, is_in_group)) changed = field;
    if (const ChangedField field = edit_fields(material, &workspace, is_in_group)) changed = field;
  }
  ImGui::PopID();
  if (!changed) return;
  const std::string subject = changed == "name" ? "Material" : label_of(workspace.document.scene(), id);
  workspace.edit(fmt::format("{}: {}", subject, display_name(*changed)),
                 [&](Scene& edited, NodePath& /*selection*/) { edited.set_material(id, material); });
}

bool edit_value(std::optional<MaterialId>& material, const FieldStyle& style) {
  if (choose_material("part", style.workspace->document.scene(), material, "Default", "Default")) return true;
  if (material && ImGui::TreeNode("Edit this part")) {
    draw_material_fields(*style.workspace, *material);
    ImGui::TreePop();
  }
  return false;
}

}  // namespace twinray::viewer
