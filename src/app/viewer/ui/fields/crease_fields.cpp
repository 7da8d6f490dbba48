// The controls for the creases of a mesh.

#include <fmt/format.h>

#include "app/viewer/edit/creases.h"
#include "app/viewer/ui/common/ui_context.h"
#include "app/viewer/ui/fields/fields.h"

namespace twinray::viewer {

ChangedField edit_creases(UiContext& ui, Shape& shape) {
  const bool is_picking = ui.waiting_tool == WaitingTool::crease;
  begin_row("Creases", "The edges and corners that subdivision keeps sharp");
  if (button("Pick in the picture", is_picking, ImGui::CalcItemWidth()))
    ui.waiting_tool = is_picking ? WaitingTool::none : WaitingTool::crease;
  const auto* mesh = std::get_if<SharedMesh>(&shape);
  if (mesh == nullptr || (*mesh)->data().creases.empty()) return std::nullopt;

  const std::vector<Crease>& creases = (*mesh)->data().creases;
  const auto last = static_cast<uint32_t>(creases.size() - 1);
  ui.crease = min(ui.crease, last);
  const std::string numbers = fmt::format("Its number, from 0 to {}. It is white while you pick", last);
  edit_row("Crease to edit", ui.crease, {.range = {0, static_cast<double>(last)}, .help = {.tooltip = numbers}});
  float sharpness = creases[ui.crease].sharpness;
  const FieldHelp help{.tooltip = "The levels for which it stays sharp. At 10 it stays so at all of them"};
  const bool is_edited = edit_row("Sharpness", sharpness, {.range = {0, infinite_sharpness}, .help = help});
  begin_row("");
  const std::optional<size_t> clicked = segmented_buttons({"Give to all", "Remove"}, 2, ImGui::CalcItemWidth());
  if (!is_edited && !clicked) return std::nullopt;

  MeshData edited = (*mesh)->data();
  edited.creases[ui.crease].sharpness = sharpness;
  if (clicked == 0U) std::ranges::for_each(edited.creases, [&](Crease& each) { each.sharpness = sharpness; });
  if (clicked == 1U) edited.creases.erase(edited.creases.begin() + ui.crease);
  shape = std::make_shared<const Mesh>(std::move(edited));
  return clicked ? "creases" : "sharpness";
}

}  // namespace twinray::viewer
