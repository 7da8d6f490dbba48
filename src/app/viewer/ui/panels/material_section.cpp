#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/fields/fields.h"
#include "app/viewer/ui/panels/inspector.h"
#include "app/viewer/workspace/actions.h"

namespace twinray::viewer {
namespace {

void draw_variants(Workspace& workspace, const Scene& scene, const NodePath& path) {
  const std::optional<VariantSource> source = find_variants(scene, path);
  if (!source) return;
  const auto label_at = [&](size_t index) { return index == 0 ? "Default" : source->file->variants.at(index - 1); };
  const size_t count = source->file->variants.size() + 1;
  const size_t present = (source->chosen().value_or(count - 1) + 1) % count;
  begin_row("Variant", "One of the sets of materials that the model's file offers (V)");
  const size_t chosen = drop_down("variant", label_at(present), count, label_at, present).value_or(present);
  if (chosen != present) workspace.file.switch_variant(*source, chosen == 0 ? std::nullopt : std::optional(chosen - 1));
}

/// Draws the thumbnail of the material that shows, and beside it the controls that give the selection another.
void draw_choice(UiContext& ui, const Scene& scene, const NodePath& path) {
  Workspace& workspace = ui.workspace;
  const std::optional<MaterialId> shown = material_at(scene, path);
  const float gap = ImGui::GetStyle().ItemSpacing.y;
  const Rectangle picture{ImGui::GetCursorScreenPos(), Vec2(2 * ImGui::GetFrameHeight() + gap)};
  ImGui::Dummy(picture.size);
  const std::optional<MaterialId> pictured = main_material_at(scene, path);
  paint_thumbnail(ui, pictured ? workspace.thumbnails.of(scene, *pictured) : workspace.thumbnails.of(Material()),
                  picture);

  ImGui::SameLine();
  ImGui::BeginGroup();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::SetNextItemWidth(width);
  std::optional<MaterialId> own = scene.node(path.back()).material;
  const std::string none = scene.node(path.back()).shape ? "None of its own" : "Those of its parts";
  if (choose_material("material", ui, own, none, shown ? label_of(scene, *shown) + " (inherited)" : none)) {
    workspace.edit_in_one_step(selection_label(workspace) + ": Material",
                               [&](Scene& edited, const NodePaths& selected) {
                                 for (const NodePath& each : selected) assign_material(edited, each.back(), own);
                               });
  }
  const float half = floor((width - gap) / 2);
  if (button("Preset…", false, half)) ui.wants_preset_menu = true;
  tooltip("Give the selection a new material from a list (Shift+M)");
  ImGui::SameLine(0, gap);
  if (button("New", false, width - half - gap)) workspace.edit("New material", give_own_material);
  tooltip("Give this node a copy of the material, to edit without changing any other");
  ImGui::EndGroup();
}

}  // namespace

void draw_material_section(UiContext& ui, const Scene& scene) {
  const NodePath path = ui.workspace.document.selection();
  section("Material");
  draw_variants(ui.workspace, scene, path);
  draw_choice(ui, scene, path);

  const Node& node = scene.node(path.back());
  const std::optional<MaterialId> shown = material_at(scene, path);
  if (node.material && node.material != shown)
    wrapped_text("An instance above this node replaces its material with the one below.");
  if (shown) draw_material_fields(ui, *shown);
  if (!node.material && node.instance)
    wrapped_text("To edit the material of one part, click that again in the picture.");
}

void draw_preset_menu(UiContext& ui) {
  if (std::exchange(ui.wants_preset_menu, false)) ImGui::OpenPopup("presets");
  if (!ImGui::BeginPopup("presets")) return;
  text("Material presets", color::quiet_text);
  ImGui::Separator();
  const std::span<const MaterialPreset> presets = material_presets();
  const auto paint = [&](size_t index, const Rectangle& area) {
    const Document& document = ui.workspace.document;
    if (document.selected().empty()) return;
    paint_thumbnail(
        ui, ui.workspace.thumbnails.of(material_for(document.scene(), document.selection(), presets[index])), area);
  };
  const float width = scaled(160);
  for (size_t index = 0; index < presets.size(); ++index) {
    if (index % 2 == 1) ImGui::SameLine();
    if (list_item(index, presets[index].material.name, false, width, paint) &&
        !ui.workspace.document.selected().empty())
      apply_preset_to_selection(ui.workspace, presets[index]);
  }
  ImGui::EndPopup();
}

}  // namespace twinray::viewer
