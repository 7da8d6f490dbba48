// The controls that choose and edit a material.

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/edit/automatic_values.h"
#include "app/viewer/ui/common/ui_context.h"
#include "app/viewer/ui/fields/fields.h"
#include "scene/graph/node_path.h"

namespace twinray::viewer {
namespace {

/// Returns the title of the folded group that a field of a material is in. The main fields are in none.
std::string_view material_group_of(std::string_view field) {
  constexpr auto prefixes =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"specular", "Specular"},
                                                                    {"clearcoat", "Clear coat"},
                                                                    {"sheen", "Sheen"},
                                                                    {"iridescence", "Iridescence"},
                                                                    {"film_", "Iridescence"},
                                                                    {"emi", "Emission"},
                                                                    {"unlit", "Emission"},
                                                                    {"light_only", "Emission"},
                                                                    {"normal_", "Normal and bump"},
                                                                    {"bump", "Normal and bump"},
                                                                    {"relief", "Normal and bump"},
                                                                    {"opacity", "Visibility"},
                                                                    {"camera_", "Visibility"},
                                                                    {"one_sided", "Visibility"},
                                                                    {"cull_back", "Visibility"},
                                                                    {"anisotropy", "Microfacets"},
                                                                    {"distribution", "Microfacets"},
                                                                    {"multiple_scattering", "Microfacets"},
                                                                    {"coat_", "Coat"},
                                                                    {"base_bounces", "Coat"},
                                                                    {"nonlinear", "Coat"},
                                                                    {"random_walk", "Coat"},
                                                                    {"pbrt_estimator", "Coat"},
                                                                    {"medium", "Interior medium"},
                                                                    {"priority", "Interior medium"},
                                                                    {"displacement", "Displacement"},
                                                                    {"subsurface", "Subsurface"},
                                                                    {"diffuse_transmission", "Translucency"}});
  const auto* found = std::ranges::find_if(prefixes, [&](const auto& entry) { return field.starts_with(entry.first); });
  return found != prefixes.end() ? found->second : "";
}

/// Has the groups start open that make a material what it is, such as the medium of smoke.
void unfold_groups_in_use(const Material& material) {
  const auto unfold_if = [](bool is_in_use, std::string_view field) {
    if (is_in_use) unfold_at_first(material_group_of(field));
  };
  unfold_if(material.medium.has_value(), "medium");
  unfold_if(!material.displacement.is_always(0), "displacement");
  const auto unfold_lobes = [&](const auto& bsdf) {
    if constexpr (requires { bsdf.subsurface; }) unfold_if(!bsdf.subsurface.is_always(0), "subsurface");
    if constexpr (requires { bsdf.diffuse_transmission; })
      unfold_if(!bsdf.diffuse_transmission.is_always(0), "diffuse_transmission");
  };
  std::visit(unfold_lobes, material.bsdf_params);
}

/// Explains why a setting has no effect on the picture, where that is easy to miss.
void draw_advice(const Scene& scene, const Material& material) {
  if (material.medium && !scene.any_part(material, &Material::encloses_solid) && material.opacity.is_always(1))
    wrapped_text("This surface lets no light into the medium. For smoke, choose Dielectric with an IOR of 1.");
  const auto* hair = std::get_if<Hair>(&material.bsdf_params);
  if (hair != nullptr && (hair->eumelanin || hair->pheomelanin || hair->absorption))
    wrapped_text("The pigments and the absorption replace the colour.");
  const auto* disney = std::get_if<Disney>(&material.bsdf_params);
  if (disney != nullptr && !disney->thin && !disney->diffuse_transmission.is_always(0))
    wrapped_text("This type is translucent only where Thin is ticked.");
}

}  // namespace

bool choose_material(const char* id, UiContext& ui, std::optional<MaterialId>& material, const std::string& none,
                     const std::string& fallback) {
  const Scene& scene = ui.workspace.document.scene();
  const auto paint = [&](size_t index, const Rectangle& area) {
    if (index > 0) paint_thumbnail(ui, ui.workspace.thumbnails.of(scene, static_cast<MaterialId>(index - 1)), area);
  };
  const auto label_at = [&](size_t index) {
    return index == 0 ? none : label_of(scene, static_cast<MaterialId>(index - 1));
  };
  const size_t present = material ? static_cast<size_t>(*material) + 1 : 0;
  const std::string shown = material ? label_at(present) : fallback;
  const size_t chosen = drop_down(id, shown, scene.materials().size() + 1, label_at, present, paint).value_or(present);
  material = chosen == 0 ? std::nullopt : std::optional(static_cast<MaterialId>(chosen - 1));
  return chosen != present;
}

void draw_material_fields(UiContext& ui, MaterialId id) {
  Workspace& workspace = ui.workspace;
  Material material = workspace.document.scene().material(id);
  ImGui::PushID("material fields");
  unfold_groups_in_use(material);
  ChangedField changed = edit_in_groups(material_group_of, &ui, material.bsdf_params, material);
  draw_advice(workspace.document.scene(), material);
  if (edit_row("Name", material.name)) changed = "name";
  ImGui::PopID();
  if (!changed) return;
  keep_automatic_values(workspace.document.scene().material(id), material);
  const std::string subject = changed == "name" ? "Material" : label_of(workspace.document.scene(), id);
  workspace.edit(fmt::format("{}: {}", subject, display_name(*changed)),
                 [&](Scene& edited, NodePath& /*selection*/) { edited.set_material(id, material); });
}

bool edit_value(std::optional<MaterialId>& material, const FieldStyle& style) {
  if (choose_material("part", *style.ui, material, "Default", "Default")) return true;
  if (material && ImGui::TreeNode("Edit this part")) {
    draw_material_fields(*style.ui, *material);
    ImGui::TreePop();
  }
  return false;
}

}  // namespace twinray::viewer
