#include "app/viewer/ui/panels/render_dialog.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/setup/playback.h"
#include "app/viewer/ui/fields/fields.h"
#include "app/viewer/ui/panels/dialogs.h"
#include "app/viewer/ui/viewport/overlays.h"
#include "app/viewer/workspace/camera_actions.h"

namespace twinray::viewer {
namespace {

void ask_for_output(Workspace& workspace) {
  const std::filesystem::path folder = workspace.file.folder();
  std::vector<std::string> extensions = writable_image_extensions();
  extensions.insert(extensions.end(), {".mp4", ".gif"});
  const auto take = [&workspace, folder](const std::filesystem::path& path) {
    const std::filesystem::path relative = path.lexically_relative(folder);
    workspace.render_plan().output = relative.empty() || *relative.begin() == ".." ? path : relative;
  };
  workspace.prompts.file_question = {.title = "Render to",
                                     .is_for_saving = true,
                                     .suggestion = folder / workspace.render_plan().output,
                                     .extensions = extensions,
                                     .on_answer = take,
                                     .confirms_replacing = false};
}

void edit_output(Workspace& workspace, RenderPlan& plan) {
  begin_row("File",
            "Relative to the scene's folder. Its extension gives the format. {frame}, {camera} and {variant} say where "
            "those go");
  leave_room_for_side_button();
  ImGui::InputText("##output", &plan.output, ImGuiInputTextFlags_AutoSelectAll);
  if (side_button(icon::browse, "Choose a folder and a name")) ask_for_output(workspace);
}

/// Draws two whole numbers side by side.
void edit_pair(uint32_t& first, uint32_t& second, Range range, float width) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  for (uint32_t* value : {&first, &second}) {
    if (value == &second) ImGui::SameLine(0, gap);
    ImGui::PushID(value);
    ImGui::SetNextItemWidth(floor((width - gap) / 2));
    edit_value(*value, {range});
    ImGui::PopID();
  }
}

void edit_passes(std::set<Aov>& passes) {
  begin_row("Passes", "They go into an EXR, which is written beside any other kind of file");
  const std::string summary = passes.empty()       ? "None"
                              : passes.size() == 1 ? display_name(name_of(*passes.begin()))
                                                   : fmt::format("{} passes", passes.size());
  if (button(summary + "…", false, ImGui::CalcItemWidth())) ImGui::OpenPopup("passes");
  if (!ImGui::BeginPopup("passes")) return;
  constexpr size_t rows = 12;
  for (size_t first = 0; first < aov_table.size(); first += rows) {
    if (first > 0) ImGui::SameLine(0, scaled(18));
    ImGui::BeginGroup();
    for (const AovInfo& info : std::span(aov_table).subspan(first, min(rows, aov_table.size() - first))) {
      bool is_chosen = passes.contains(info.aov);
      if (ImGui::Checkbox(display_name(name_of(info.aov)).c_str(), &is_chosen) && passes.erase(info.aov) == 0)
        passes.insert(info.aov);
    }
    ImGui::EndGroup();
  }
  ImGui::EndPopup();
}

void edit_cameras(const Scene& scene, RenderPlan& plan) {
  if (scene.cameras.empty()) return;
  const size_t all = scene.cameras.size() + 1;
  const auto label_at = [&](size_t index) {
    return index == 0 ? "Scene camera" : (index == all ? "All named cameras" : scene.cameras[index - 1].name);
  };
  size_t present = plan.has_all_cameras ? all : 0;
  if (plan.camera)
    present = std::ranges::find(scene.cameras, *plan.camera, &NamedCamera::name) - scene.cameras.begin() + 1;
  begin_row("Camera");
  if (const auto chosen = drop_down("camera", label_at(present), all + 1, label_at, present)) {
    plan.has_all_cameras = chosen == all;
    plan.camera = chosen == 0U || chosen == all ? std::nullopt : std::optional(label_at(*chosen));
  }
}

void edit_frames(Workspace& workspace, const Scene& scene, RenderPlan& plan) {
  if (!has_animation(scene)) return;
  begin_row(has_resting_animation(scene) ? "Frames"
                                         : fmt::format("Frames ({:.0f})", static_cast<double>(count_frames(scene))));
  if (const auto chosen = segmented_buttons({"This frame", "All frames", "Range"}, static_cast<size_t>(plan.frames),
                                            ImGui::CalcItemWidth())) {
    plan.frames = static_cast<RenderPlan::Frames>(*chosen);
    if (plan.frames != RenderPlan::Frames::current) workspace.playhead.load_animations();  // For their length.
  }
  if (plan.frames != RenderPlan::Frames::range) return;
  begin_row("First and last");
  edit_pair(plan.first_frame, plan.last_frame, {0, most_frames - 1}, ImGui::CalcItemWidth());
}

void draw_choices(Workspace& workspace, const Scene& scene, RenderPlan& plan) {
  edit_output(workspace, plan);
  begin_row("Width and height");
  edit_pair(plan.width, plan.height, {1, limits::image_side}, ImGui::CalcItemWidth());
  edit_row("Samples", plan.spp, {.range = {1, limits::samples_per_pixel}, .help = help_for("spp")});
  edit_row("Denoise", plan.denoises);
  edit_passes(plan.passes);
  edit_cameras(scene, plan);
  if (find_variants(scene, {})) {
    begin_row("Variants");
    if (const auto chosen =
            segmented_buttons({"As shown", "All variants"}, plan.has_all_variants ? 1 : 0, ImGui::CalcItemWidth()))
      plan.has_all_variants = chosen == 1U;
  }
  edit_frames(workspace, scene, plan);
}

void draw_command(Workspace& workspace, const Scene& scene, const RenderPlan& plan) {
  const std::string command =
      plan.command(scene, workspace.rendering.device().value_or(Device::cpu), workspace.file.sibling(".json"));
  section("The same from a shell, in the scene's folder");
  ImGui::SameLine(ImGui::GetContentRegionMax().x - scaled(28));
  if (tool_button(icon::copy, false, "Copy the command")) ImGui::SetClipboardText(command.c_str());
  wrapped_text(command, color::text);
  if (!workspace.file.holds_document())
    wrapped_text("For that, save the scene first. The Render button needs no saving.");
}

void draw_progress(const FinalRender::Status& status) {
  std::string label = fmt::format("{:.0f}%", floor(100 * status.fraction));
  if (status.images > 1)
    label += fmt::format("  ·  image {} of {}", min(status.finished_images + 1, status.images), status.images);
  if (status.fraction > 0.01 && status.seconds > 2)
    label += fmt::format("  ·  about {} left", format_duration(std::ceil(status.seconds * (1 / status.fraction - 1))));
  ImGui::ProgressBar(static_cast<float>(status.fraction), {-1, scaled(8)}, "");
  text(label);
}

}  // namespace

void draw_render_dialog(UiContext& ui) {
  Workspace& workspace = ui.workspace;
  FinalRender& render = workspace.final_render;
  const Snapshot scene = workspace.document.snapshot();
  dialog("render", "Render to files", scaled(540), [&] {
    // Enter and Esc belong to a field or a list, if one was open before this frame.
    const bool has_keys = !ImGui::IsAnyItemActive() && ImGui::IsWindowFocused() && !ImGui::IsWindowAppearing();
    RenderPlan& plan = workspace.render_plan();
    ImGui::BeginDisabled(render.is_running());
    draw_choices(workspace, *scene, plan);
    ImGui::EndDisabled();
    draw_command(workspace, *scene, plan);
    ImGui::Separator();

    const bool misses_view = !plan.camera && !plan.has_all_cameras && workspace.camera() != scene->camera;
    if (render.is_running()) {
      draw_progress(render.status());
    } else if (const auto problem = plan.find_problem()) {
      draw_message(Severity::warning, *problem);
    } else if (misses_view) {
      draw_message(Severity::warning, "The viewport shows another view than the scene camera, which renders.");
      if (button("Set the scene camera to the view")) set_camera_to_view(workspace);
    }
    if (render.outcome()) draw_message(render.outcome()->severity, render.outcome()->text);
    ImGui::Spacing();

    const bool was_running = render.is_running();
    const auto answer =
        was_running ? answer_buttons({"Cancel the render", "Hide"}, false) : answer_buttons({"Render", "Close"}, true);
    if (was_running && answer == 0U) render.cancel();
    if (!was_running && (answer == 0U || (has_keys && ui.input.was_enter_pressed()))) workspace.start_final_render();
    if (answer == 1U || (has_keys && ui.input.was_pressed(GLFW_KEY_ESCAPE))) ui.shows_render_dialog = false;
    return ui.shows_render_dialog && !workspace.prompts.is_waiting();
  });
}

}  // namespace twinray::viewer
