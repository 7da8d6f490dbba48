#include "app/viewer/ui/panels/inspector.h"

#include <fmt/format.h>

#include <ranges>

#include "app/viewer/edit/operations.h"
#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/panels/fields.h"
#include "app/viewer/ui/viewport/overlays.h"
#include "app/viewer/ui/viewport/paths.h"
#include "app/viewer/workspace/actions.h"

namespace twinray::viewer {
namespace {

/// Draws a section with the rows of one member of Scene.
template <HasFields Part>
void draw_part(Workspace& workspace, const Scene& scene, std::string_view title, Part Scene::* member) {
  section(title);
  ImGui::PushID(std::string(title).c_str());
  Part part = scene.*member;
  if (const ChangedField field = edit_fields(part, &workspace)) {
    workspace.edit(fmt::format("{}: {}", title, display_name(*field)),
                   [&](Scene& edited, NodePath& /*selection*/) { edited.*member = part; });
  }
  ImGui::PopID();
}

void draw_world_page(Workspace& workspace, const Scene& scene) {
  section("Environment");
  Environment environment = scene.environment;
  const ChangedField field = edit_fields(environment, &workspace);
  if (field) edit_environment(workspace, "Environment: " + display_name(*field), environment, *field);
  draw_part(workspace, scene, "Background", &Scene::background);
}

void draw_camera_page(Workspace& workspace, const Scene& scene) {
  const std::optional<size_t> named = workspace.viewpoint.named(scene);
  NamedCamera chosen = named ? scene.cameras[*named] : NamedCamera{"Scene camera", scene.camera};
  section(named ? "Named camera" : chosen.name);
  ImGui::PushID(named ? static_cast<int>(*named) : -1);
  ChangedField field = named && edit_row("Name", chosen.name) ? ChangedField("name") : std::nullopt;
  const Camera before = chosen.camera;
  if (const ChangedField changed = edit_fields(chosen.camera)) field = changed;
  if (field) keep_automatic_values(before, chosen.camera, workspace.aspect());
  if (edit_animation(chosen.camera.motion)) field = "animation";
  ImGui::PopID();
  if (field) edit_camera(workspace, "Camera: " + display_name(*field), chosen, *field);

  section("View");
  wrapped_text("Looking around changes no camera. A saved scene renders through the scene camera.");
  ImGui::Spacing();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::BeginDisabled(workspace.camera() == scene.camera);
  if (button("Set the scene camera to the view", false, width)) set_camera_to_view(workspace);
  ImGui::EndDisabled();
  if (button("Add the view to the cameras", false, width)) add_view_to_cameras(workspace);
  if (named && button("Remove this camera", false, width)) {
    workspace.edit("Remove a camera", [&](Scene& edited, NodePath& /*selection*/) {
      edited.cameras.erase(edited.cameras.begin() + static_cast<ptrdiff_t>(*named));
    });
    workspace.viewpoint.choose({});
  }
}

void draw_render_page(Workspace& workspace, const Scene& scene) {
  if (scene.animation_end()) {
    section("Animation");
    if (float time = scene.time(); edit_row("Time", time))
      workspace.edit("Time", [time](Scene& edited, NodePath& /*selection*/) { edited.set_time(time); });
  }
  draw_part(workspace, scene, "Render", &Scene::settings);
  draw_part(workspace, scene, "Display", &Scene::display);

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

void draw_message(Severity severity, std::string_view message) {
  const auto [symbol, color] = badge_of(severity);
  text(symbol, color);
  ImGui::SameLine();
  wrapped_text(message, color::text);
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
  const NodePath& selection = workspace.document.selection();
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
        case Page::object: draw_object_page(workspace, *scene); break;
        case Page::camera: draw_camera_page(workspace, *scene); break;
        case Page::world: draw_world_page(workspace, *scene); break;
        case Page::render: draw_render_page(workspace, *scene); break;
        case Page::paths: draw_paths_page(ui); break;
        case Page::log: draw_log_page(workspace); break;
      }
    }
    ImGui::EndChild();
    ImGui::PopID();
  });
}

}  // namespace twinray::viewer
