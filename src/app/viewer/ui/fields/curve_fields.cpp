// The controls for a mesh of curves or points.

#include <fmt/format.h>

#include "app/viewer/edit/curves.h"
#include "app/viewer/ui/common/ui_context.h"
#include "app/viewer/ui/fields/fields.h"
#include "base/error.h"

namespace twinray::viewer {
namespace {

/// A change to the arrays, which are copied only when there is one.
struct CurveEdit {
  ChangedField field;
  std::function<void(MeshData&)> apply;
};

void edit_strands(const MeshData& curves, CurveEdit& edit) {
  const bool are_points = curves.strands.counts.size() == curves.positions.size();
  if (!are_points) text_row("Strands", format_thousands(curves.strands.counts.size()));
  text_row("Points", format_thousands(curves.positions.size()));
  if (CurveBasis basis = curves.strands.basis; !are_points && edit_row("Basis", basis, {.help = help_for("basis")}))
    edit = {"basis", [basis](MeshData& data) { data.strands.basis = basis; }};
  const FieldHelp help{.tooltip = "The largest radius. The others change in proportion"};
  if (float radius = largest_radius_of(curves);
      edit_row("Largest radius", radius, {.range = limits::sizes, .quantity = Quantity::size, .help = help}))
    edit = {"radii", [radius](MeshData& data) { set_largest_radius(data, radius); }};
}

/// Draws the rows of one point, and returns which that is from now on.
uint32_t edit_point(const MeshData& curves, uint32_t point, CurveEdit& edit) {
  if (Vec3 position = curves.positions[point]; edit_row("Point's position", position, {limits::positions}))
    edit = {"point", [=](MeshData& data) { data.positions[point] = position; }};
  if (float radius = curves.strands.radii[point]; edit_row("Point's radius", radius, {limits::sizes, Quantity::size}))
    edit = {"radius", [=](MeshData& data) { data.strands.radii[point] = radius; }};
  begin_row("");
  const std::optional<size_t> clicked = segmented_buttons({"Insert after", "Remove"}, 2, ImGui::CalcItemWidth());
  if (clicked == 0U) edit = {"insert_point", [=](MeshData& data) { insert_point_after(data, point); }};
  if (clicked == 1U) edit = {"remove_point", [=](MeshData& data) { remove_point(data, point); }};
  return clicked == 0U ? point + 1 : point;
}

}  // namespace

ChangedField edit_curves(UiContext& ui, SharedMesh& mesh) {
  const MeshData& curves = mesh->data();
  CurveEdit edit;
  edit_strands(curves, edit);

  const auto last = static_cast<uint32_t>(curves.positions.size() - 1);
  uint32_t point = min(ui.curve_point, last);
  edit_row("Point to edit", point,
           {.range = {0, static_cast<double>(last)},
            .help = {.tooltip = "Its number, counted from 0 through all of the strands"}});
  ui.curve_point = edit_point(curves, point, edit);
  if (!edit.field) return std::nullopt;

  try {
    MeshData edited = curves;
    edit.apply(edited);
    mesh = std::make_shared<const Mesh>(std::move(edited));
    return edit.field;
  } catch (const InputError& error) {
    ui.workspace.notices.add(Severity::warning, fmt::format("Not changed: {}", error.what()));
    return std::nullopt;
  }
}

}  // namespace twinray::viewer
