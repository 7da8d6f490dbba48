// The controls for values that name something: an image, a grid or a material.

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/edit/automatic_values.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/common/ui_context.h"
#include "app/viewer/ui/fields/fields.h"
#include "scene/graph/node_path.h"

namespace twinray::viewer {

namespace {

/// Returns the title of the folded group that a field of a material is in. The main fields are in none.
std::string_view group_of(std::string_view field) {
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
                                                                    {"medium", "Interior"},
                                                                    {"priority", "Interior"},
                                                                    {"displacement", "Displacement"},
                                                                    {"subsurface", "Subsurface"},
                                                                    {"diffuse_transmission", "Translucency"},
                                                                    {"dispersion", "Specular"}});
  const auto* found = std::ranges::find_if(prefixes, [&](const auto& entry) { return field.starts_with(entry.first); });
  return found != prefixes.end() ? found->second : "";
}

}  // namespace

bool edit_value(SharedImage& image, const FieldStyle& style) {
  Workspace& workspace = style.ui->workspace;
  const ImGuiID control = ImGui::GetID("image");
  const float width = ImGui::CalcItemWidth() - (image ? side_button_room() : 0);
  if (button(image ? std::string_view(image->name()) : "Open…", false, width)) workspace.ask_for_image(control);
  if (image && side_button(icon::remove, "Remove the image")) {
    image = nullptr;
    return true;
  }
  if (image) {
    begin_row("");
    ImGui::Dummy({ImGui::CalcItemWidth(), scaled(56)});
    const Thumbnail thumbnail = workspace.thumbnails.of(image);
    const Vec2 size = scaled(56) * Vec2(thumbnail->width, thumbnail->height) / static_cast<float>(thumbnail->height);
    const Vec2 corner = ImGui::GetItemRectMin();
    paint_thumbnail(*style.ui, thumbnail, {corner, size});
    paint_text(corner + Vec2(size.x + scaled(8), scaled(20)),
               fmt::format("{}x{}", image->texels().width, image->texels().height), color::faint_text);
  }
  const SharedImage chosen = workspace.take_image(control);
  if (chosen) image = chosen;
  return chosen != nullptr;
}

bool edit_value(Grid& grid, const FieldStyle& style) {
  Workspace& workspace = style.ui->workspace;
  const ImGuiID control = ImGui::GetID("grid");
  std::string label = "Open…";
  if (grid) {
    const UVec3 size = grid.voxels->shape().voxels;
    label = fmt::format("{} {}x{}x{}", grid.voxels->source().path.filename().string(), size.x, size.y, size.z);
  }
  if (button(label, false, ImGui::CalcItemWidth() - (grid ? side_button_room() : 0))) workspace.ask_for_grid(control);
  if (grid && side_button(icon::remove, "Remove the grid")) {
    grid = {};
    return true;
  }
  if (const SharedVoxels chosen = workspace.take_grid(control)) {
    grid.voxels = chosen;
    return true;
  }
  if (!grid) return false;

  std::optional<Pose> pose = pose_of(grid.matrix);  // A sheared matrix has none, and stays as it is.
  const bool is_moved = pose && edit_nested(*pose, style);
  if (is_moved) grid.matrix = to_affine(*pose).to_matrix();
  return edit_row("Filter", grid.filter) || is_moved;
}

bool edit_value(std::vector<RampStop>& stops, const FieldStyle& style) {
  bool has_changed = button("Add a stop", false, ImGui::CalcItemWidth());
  if (has_changed) stops.push_back({(stops.front().position + stops.back().position) / 2, stops.back().color});
  for (size_t index = 0; index < stops.size(); ++index) {
    ImGui::PushID(static_cast<int>(index));
    begin_row(fmt::format("Stop {}", index + 1));
    const bool is_removed = button("Remove", false, ImGui::CalcItemWidth()) && stops.size() > 1;
    has_changed = edit_nested(stops[index], style) || is_removed || has_changed;
    if (is_removed) stops.erase(stops.begin() + static_cast<ptrdiff_t>(index));
    ImGui::PopID();
  }
  return has_changed;
}

bool edit_texture(Texture& texture, UiContext* ui) {
  const auto texture_group_of = [](std::string_view name) -> std::string_view {
    const auto is_among = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::count(names, name) > 0;
    };
    if (is_among({"image", "scale"})) return "";
    if (is_among({"noise", "voronoi", "gradient", "attribute", "math", "mix", "ramp"})) return "Patterns and maths";
    return is_among({"coordinates", "vector", "mapping"}) ? "Coordinates" : "Texture options";
  };
  return edit_in_groups(texture_group_of, ui, texture).has_value();
}

void paint_thumbnail(UiContext& ui, const Thumbnail& thumbnail, const Rectangle& area) {
  if (thumbnail) return paint_texture(ui.pictures.texture_for(thumbnail), area, scaled(4));
  ImGui::GetWindowDrawList()->AddRectFilled(area.corner, area.far_corner(), color::control, scaled(4));
}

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
  ChangedField changed = edit_in_groups(group_of, &ui, material.bsdf_params, material);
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
