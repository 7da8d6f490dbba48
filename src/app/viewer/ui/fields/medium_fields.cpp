// The controls for participating media and their voxel grids.

#include <fmt/format.h>

#include "app/viewer/edit/media.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/ui_context.h"
#include "app/viewer/ui/fields/fields.h"
#include "base/error.h"

namespace twinray::viewer {
namespace {

/// The pose that a grid was last given. Its matrix alone would give other angles once one had passed 90 degrees.
Pose last_grid_pose;

bool edit_placement(glm::mat4& matrix) {
  const bool is_last = glm::mat4(to_affine(last_grid_pose).to_matrix()) == matrix;
  std::optional<Pose> pose = is_last ? last_grid_pose : pose_of(matrix);  // A sheared matrix has none, and stays.
  if (!pose || !edit_fields(*pose)) return false;
  last_grid_pose = *pose;
  matrix = to_affine(*pose).to_matrix();
  return true;
}

/// Draws the name of the grid within a VDB file, and starts loading another that is typed.
void edit_grid_name(AssetLoader& assets, ImGuiID control, const VoxelGrid::Source& source) {
  if (source.extension == ".vol" || source.path.empty()) return;
  std::string name = source.name;
  begin_row("Name in file", "Which of the file's grids to use. Enter loads it, or lists the names that there are");
  if (ImGui::InputTextWithHint("##name", "density, or the first", &name,
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
    assets.load_grid(control, source.path, {name});
}

/// Draws the brush, and the button that paints it into the grid.
bool edit_voxels(UiContext& ui, Grid& grid) {
  VoxelBrush& brush = ui.brush;
  edit_row("Center", brush.center, {.range = {0, 1}, .help = {.tooltip = "From 0 to 1 along each axis of the grid"}});
  edit_row("Radius", brush.radius, {.range = {0, 2}, .help = {.tooltip = "As a share of the grid's longest side"}});
  edit_row("Softness", brush.softness, {.range = {0, 1}, .help = {.tooltip = "The share of the radius that fades"}});
  if (grid.voxels->shape().channels == 3) {
    edit_row("Value", brush.value, {{0, 1e18}, Quantity::color});
  } else if (edit_row("Value", brush.value.x, {.range = {0, 1e18}, .help = {.tooltip = "At 0 the brush erases"}})) {
    brush.value = Rgb(brush.value.x);
  }
  text_row("Highest now", fmt::format("{:.4g}", grid.voxels->most()));
  begin_row("");
  if (!button("Paint the ball", false, ImGui::CalcItemWidth())) return false;
  try {
    grid = painted(grid, brush);
    return true;
  } catch (const InputError& error) {
    ui.workspace.notices.add(Severity::warning, fmt::format("Not changed: {}", error.what()));
    return false;
  }
}

bool edit_density(Medium& medium) {
  float density = density_of(medium);
  const FieldHelp help{.tooltip = "The extinction per metre. It scales the absorption and the scattering together"};
  if (!edit_row("Density", density, {.range = {0, 1e9}, .quantity = Quantity::size, .help = help})) return false;
  set_density(medium, density);
  return true;
}

/// Draws the button that fits the grids into the active node's shape, if the medium is that of its material.
bool offer_to_fit(const Document& document, Medium& medium) {
  const Scene& scene = document.scene();
  const NodePath path = document.selection();
  if (!medium.has_grids() || path.empty() || !scene.node(path.back()).shape) return false;
  const std::optional<MaterialId> material = material_at(scene, path);
  if (!material || scene.material(*material).medium != medium) return false;
  if (!button("Fit the grids to the shape", false, ImGui::GetContentRegionAvail().x)) return false;
  fit_grids(medium, *scene.node(path.back()).shape);
  return true;
}

}  // namespace

bool edit_value(Grid& grid, const FieldStyle& style) {
  AssetLoader& assets = style.ui->workspace.assets;
  const ImGuiID control = ImGui::GetID("grid");
  std::string label = "Open…";
  if (grid) label = grid.voxels->source().path.empty() ? "Voxels" : grid.voxels->source().path.filename();
  if (button(label, false, ImGui::CalcItemWidth() - (grid ? side_button_room() : 0))) {
    using Names = std::vector<std::string>;
    assets.ask_for_grid(control, style.help.name == "temperature_grid" ? Names{"temperature", ""} : Names{""});
  }
  if (const auto chosen = assets.take<SharedVoxels>(control)) {
    grid.voxels = chosen;
    return true;
  }
  if (!grid) return false;

  const UVec3 size = grid.voxels->shape().voxels;
  tooltip(fmt::format("{}x{}x{} voxels, with values up to {:.4g}", size.x, size.y, size.z, grid.voxels->most()));
  if (side_button(icon::remove, "Remove the grid")) {
    grid = {};
    return true;
  }
  return indented([&] {
    if (fold("Paint") && edit_voxels(*style.ui, grid)) return true;
    edit_grid_name(assets, control, grid.voxels->source());
    if (!fold("Placement and filter")) return false;
    const bool is_moved = edit_placement(grid.matrix);
    return edit_row("Filter", grid.filter) || is_moved;
  });
}

bool edit_members(Medium& medium, const FieldStyle& style) {
  const Medium before = medium;
  const auto is_shown = [&](std::string_view name) { return name != "kelvins" || before.temperature_grid; };
  bool has_changed = edit_density(medium);
  has_changed = edit_fields(medium, style.ui, is_shown, "medium") || has_changed;
  if (has_changed) adapt_to_new_grids(before, medium);
  return offer_to_fit(style.ui->workspace.document, medium) || has_changed;
}

}  // namespace twinray::viewer
