#include "app/viewer/ui/panels/inspector.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/fields/fields.h"
#include "app/viewer/ui/viewport/overlays.h"
#include "app/viewer/ui/viewport/paths.h"
#include "app/viewer/workspace/actions.h"

namespace twinray::viewer {
namespace {

/// Draws a section with the rows of one member of Scene. Those that `main` does not name are folded.
template <HasFields Part>
void draw_part(UiContext& ui, const Scene& scene, std::string_view title, Part Scene::* member,
               const std::set<std::string_view>& main = {}) {
  section(title);
  ImGui::PushID(std::string(title).c_str());
  Part part = scene.*member;
  const auto group_of = [&](std::string_view name) { return main.empty() || main.contains(name) ? "" : "More"; };
  if (const ChangedField field = edit_in_groups(group_of, &ui, part)) {
    ui.workspace.edit(fmt::format("{}: {}", title, display_name(*field)),
                      [&](Scene& edited, NodePath& /*selection*/) { edited.*member = part; });
  }
  ImGui::PopID();
}

void draw_world_page(UiContext& ui, const Scene& scene) {
  Workspace& workspace = ui.workspace;
  section("Environment");
  Environment environment = scene.environment;
  const auto group_of = [](std::string_view name) { return name.starts_with("medium") ? "Atmosphere" : ""; };
  const ChangedField field = edit_in_groups(group_of, &ui, environment);
  if (field) edit_environment(workspace, "Environment: " + display_name(*field), environment, *field);
  draw_part(ui, scene, "Background", &Scene::background);
  if (bool is_transparent = scene.settings.transparent;
      edit_row("Transparent", is_transparent, {.help = help_for("transparent")}))
    workspace.edit("Transparent",
                   [&](Scene& edited, NodePath& /*selection*/) { edited.settings.transparent = is_transparent; });
  if (button("Put on white", false, ImGui::GetContentRegionAvail().x)) put_scene_on_white(workspace);
  tooltip("A white background, and a floor that catches the contact shadow (Shift+W)");
}

void draw_render_page(UiContext& ui, const Scene& scene) {
  Workspace& workspace = ui.workspace;
  draw_part(ui, scene, "Render", &Scene::settings,
            {"width", "height", "spp", "max_bounces", "transparent", "firefly_clamp", "fps", "shutter"});
  draw_part(ui, scene, "Display", &Scene::display, {"exposure", "tone_curve", "white_balance", "tint"});

  section("Files");
  if (ImageEncoding encoding = encoding_of(scene); const ChangedField field = edit_fields(encoding)) {
    // The only two depths are far apart, so any step goes to the other.
    if (field == "bit_depth") encoding.bit_depth = encoding.bit_depth > scene.output.bit_depth ? 16 : 8;
    workspace.edit("Files: " + display_name(*field), [&](Scene& edited, NodePath& /*selection*/) {
      static_cast<ImageEncoding&>(edited.output) = encoding;
    });
  }
}

void draw_uploads(const std::deque<Upload>& uploads) {
  if (!ImGui::BeginTable("uploads", 4, ImGuiTableFlags_SizingFixedFit)) return;
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
  const auto row = [](std::string_view cause, std::initializer_list<std::string> figures, ImU32 color) {
    ImGui::TableNextColumn();
    paint_text(ImGui::GetCursorScreenPos(), cause, color, ImGui::GetContentRegionAvail().x);
    for (const std::string& figure : figures) {
      ImGui::TableNextColumn();
      ImGui::Dummy({scaled(54), ImGui::GetFontSize()});
      paint_text({ImGui::GetItemRectMax().x - text_size(figure).x, ImGui::GetItemRectMin().y}, figure, color);
    }
  };
  row("Edit", {"Build", "Upload", "Sent"}, color::quiet_text);
  for (const Upload& upload : std::views::reverse(uploads)) {
    const UpdateReport& report = upload.report;
    row(upload.cause,
        {format_milliseconds(report.build_seconds), format_milliseconds(report.upload_seconds),
         format_bytes(report.uploaded_bytes)},
        color::text);
  }
  ImGui::EndTable();
}

void draw_log_page(Workspace& workspace) {
  section("Uploads");
  draw_uploads(workspace.rendering.uploads());
  if (workspace.rendering.device() == Device::cpu)
    wrapped_text("The CPU reads the scene in place, so nothing is sent.");

  if (!workspace.file.warnings().empty()) section("Warnings about the scene");
  for (const std::string& warning : workspace.file.warnings()) draw_message(Severity::warning, warning);

  section("Messages");
  for (const Notice& notice : std::views::reverse(workspace.notices.all())) draw_message(notice.severity, notice.text);
}

}  // namespace

void Inspector::draw(UiContext& ui, const Rectangle& area) {
  Workspace& workspace = ui.workspace;
  const NodePath selection = workspace.document.selection();
  if (std::exchange(selection_, selection) != selection && !selection.empty()) page_ = Page::object;

  panel("inspector", area, color::panel, scaled(0, 4), [&] {
    ImGui::SetCursorPosX(scaled(12));
    const Page page = ui.traces_pixels ? Page::paths : page_;
    const auto clicked = segmented_buttons({"Object", "Camera", "World", "Render", "Paths", "Log"},
                                           static_cast<size_t>(page), area.size.x - scaled(24));
    if (clicked) ui.traces_pixels = static_cast<Page>(*clicked) == Page::paths;
    if (clicked && !ui.traces_pixels) page_ = static_cast<Page>(*clicked);

    ImGui::PushID(static_cast<int>(page));
    if (ImGui::BeginChild("page", {0, 0}, false, ImGuiWindowFlags_AlwaysUseWindowPadding) &&
        workspace.file.has_scene()) {
      // Hold a snapshot, since an edit may free the document's scene.
      const Snapshot scene = workspace.document.snapshot();
      switch (page) {
        case Page::object: draw_object_page(ui, *scene); break;
        case Page::camera: draw_camera_page(ui, *scene); break;
        case Page::world: draw_world_page(ui, *scene); break;
        case Page::render: draw_render_page(ui, *scene); break;
        case Page::paths: draw_paths_page(ui); break;
        case Page::log: draw_log_page(workspace); break;
      }
    }
    ImGui::EndChild();
    ImGui::PopID();
  });
}

}  // namespace twinray::viewer
