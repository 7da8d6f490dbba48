#include "app/viewer/ui/application.h"

#include <fmt/format.h>

#include "app/viewer/ui/common/widgets.h"
#include "app/viewer/ui/fields/number_field.h"
#include "app/viewer/ui/layout.h"
#include "app/viewer/ui/panels/bars.h"
#include "app/viewer/ui/panels/dialogs.h"
#include "app/viewer/ui/panels/file_picker.h"
#include "app/viewer/ui/panels/inspector.h"
#include "app/viewer/ui/panels/render_dialog.h"
#include "app/viewer/ui/panels/scene_tree.h"
#include "app/viewer/ui/platform/imgui_scope.h"
#include "app/viewer/ui/platform/window.h"
#include "app/viewer/ui/viewport/viewport.h"
#include "app/viewer/workspace/actions.h"

// This must follow dear_imgui.h.
#include <imgui_internal.h>

namespace twinray::viewer {
namespace {

/// Dear ImGui measures a popup in one frame, places it in the next, and moves the focus in a third.
constexpr int frames_to_settle = 4;

/// Drawing takes the GPU away from tracing. So while the GPU works on a new frame, the window waits this long for it
/// before it draws the old one again.
constexpr double seconds_to_await_frame = 0.025;

}  // namespace

class Application::Implementation {
 public:
  explicit Implementation(const Options& options)
      : window_(options.window_size, options.ui_scale), workspace_(options, Window::wake) {
    if (const float kept = workspace_.preferences.panels.ui_scale; kept > 0 && !options.ui_scale)
      window_.set_scale(kept);
  }

  Workspace& workspace() { return workspace_; }

  void step() {
    const double idle_seconds = seconds_until_redrawing();
    const bool is_settled = frames_to_draw_ == 0 && !input_.has_events();
    Window::wait(max(is_settled ? idle_seconds : 0, seconds_left_to_await_frame()));

    const Input::Requests requests = input_.take_requests();
    if (requests.to_close) close();
    for (const std::filesystem::path& path : requests.to_open) take_dropped_file(workspace_, path);
    const Workspace::Updates updates = workspace_.receive();
    if (updates.frame) viewport_.load_frame(workspace_);

    if (input_.has_events() || updates.other) frames_to_draw_ = frames_to_settle;
    if (updates.frame || ((frames_to_draw_ > 0 || is_finite(idle_seconds)) && seconds_left_to_await_frame() == 0)) {
      since_drawing_ = {};
      draw();
      frames_to_draw_ = max(frames_to_draw_ - 1, frames_to_hold_);
    }
    if (updates.frame) workspace_.rendering.thread().report_drawn(workspace_.rendering.frame().value().serial);
    workspace_.send();
  }

 private:
  double seconds_left_to_await_frame() const {
    const RenderController& rendering = workspace_.rendering;
    if (rendering.device() != Device::gpu || rendering.is_up_to_date()) return 0;
    return max(seconds_to_await_frame - since_drawing_.seconds(), 0.0);
  }

  /// Returns how long it may be until the window changes with no event.
  double seconds_until_redrawing() {
    if (viewport_.is_animated() || workspace_.playhead.is_playing()) return 1.0 / 120;
    double seconds = workspace_.final_render.is_running() ? 0.25 : infinity;
    for (const Notice& notice : workspace_.notices.all()) {
      if (const double left = notice.seconds_left(); left > 0) seconds = min(seconds, left);
    }
    return seconds;
  }

  void close() {
    if (!workspace_.prompts.questions.empty()) return glfwRequestWindowAttention(window_.handle());
    workspace_.quit();
    if (workspace_.prompts.is_waiting()) glfwRestoreWindow(window_.handle());
  }

  void step_scale(int steps) {
    const double scale = clamp(window_.scale() + 0.25 * steps, ui_scales.lowest, ui_scales.highest);
    window_.set_scale(workspace_.preferences.panels.ui_scale = static_cast<float>(scale));
    workspace_.preferences.save();
  }

  void draw() {
    if (const int steps = std::exchange(ui_.wanted_scale_steps, 0); steps != 0) step_scale(steps);
    const Vec2 size = window_.size();
    const float scale = window_.scale();
    if (std::exchange(scale_, scale) != scale) apply_theme(scale);

    // Run a frame even if the window has no area, so that its events are consumed.
    ImGui_ImplGlfw_NewFrame();
    ImGui::GetIO().DisplaySize = size;
    ImGui::GetIO().DisplayFramebufferScale = Vec2(1);
    input_.feed(frames_to_hold_ > 0);
    ui_.pictures.collect();
    ImGui::NewFrame();
    ImGui::GetCurrentContext()->DimBgRatio = 1;  // Skip the fade behind dialogs, which would need extra frames.
    const std::optional<Keystroke> after_typing = end_typing_for_a_file_command();
    if (!after_typing) take_keystroke();
    draw_panels(Layout::of(size, scale, workspace_.preferences.panels, ui_.has_timeline()));
    if (auto error = take_typing_error()) workspace_.notices.add(Severity::warning, "Not changed: " + *error);
    if (after_typing) run_keystroke(ui_, *after_typing);
    ImGui::Render();
    hold_input_for_popups();
    if (!ImGui::IsAnyItemActive() && !viewport_.captures_keyboard()) workspace_.document.close_step();
    workspace_.send();  // Send before the buffer swap, which may wait for vsync.

    window_.set_title(
        fmt::format("{}{} - Twinray", workspace_.document.is_modified() ? "*" : "", workspace_.file.name()));
    if (size.x == 0 || size.y == 0) return;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    const ImVec4 background = ImGui::ColorConvertU32ToFloat4(color::background);
    glClearColor(background.x, background.y, background.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_.handle());
  }

  /// Holds input back for a few frames, so that keys typed ahead do not arrive before a new popup has appeared or a
  /// text field has gained the focus.
  void hold_input_for_popups() {
    const auto& popups = ImGui::GetCurrentContext()->OpenPopupStack;
    const ImGuiID top = popups.empty() ? 0 : popups.back().PopupId;
    const bool is_new = std::exchange(top_popup_, top) != top;
    const bool moves_focus = is_new || input_.was_enter_pressed() || input_.was_pressed(GLFW_KEY_TAB);
    frames_to_hold_ = moves_focus ? frames_to_settle - 1 : max(frames_to_hold_ - 1, 0);
  }

  /// If a File shortcut such as Ctrl+S is pressed in a text field, ends the typing and returns the keystroke. Run it
  /// after drawing the panels, when the field has stored its value.
  std::optional<Keystroke> end_typing_for_a_file_command() {
    const std::optional<Keystroke> keystroke = input_.keystroke();
    if (!keystroke || !ImGui::GetIO().WantTextInput || workspace_.prompts.is_waiting()) return std::nullopt;
    if (!is_file_command(*keystroke)) return std::nullopt;
    ImGui::ClearActiveID();
    return keystroke;
  }

  void take_keystroke() {
    const std::optional<Keystroke> keystroke = input_.keystroke();
    if (!keystroke || workspace_.prompts.is_waiting() || ui_.shows_shortcuts || ui_.shows_render_dialog) return;
    if (ImGui::IsAnyItemActive() || viewport_.captures_keyboard()) return;
    if (keystroke->key == GLFW_KEY_ESCAPE && std::exchange(ui_.waiting_tool, {}) != WaitingTool::none) return;
    if (!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return run_keystroke(ui_, *keystroke);
    if (keystroke->key == GLFW_KEY_ESCAPE) ImGui::ClosePopupToLevel(0, true);
  }

  /// Draws an edge between panels, and gives `follow` the cursor while that is dragged.
  void drag_edge(const char* id, const Rectangle& edge, ImGuiMouseCursor shape,
                 const std::function<void(Vec2)>& follow) {
    panel(id, edge, color::background, Vec2(0), [&] {
      ImGui::InvisibleButton("edge", edge.size);
      if (ImGui::IsItemDeactivated()) workspace_.preferences.save();
      if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
      ImGui::SetMouseCursor(shape);
      ImGui::GetForegroundDrawList()->AddRectFilled(edge.corner, edge.far_corner(), color::accent_hovered);
      if (ImGui::IsItemActive() && ImGui::IsMousePosValid()) follow(Vec2(ImGui::GetMousePos()) - edge.size / 2.0f);
    });
  }

  void resize_panels(const Layout& layout) {
    PanelSizes& sizes = workspace_.preferences.panels;
    const Vec2 end = layout.inspector.far_corner();
    const float top = layout.tree.corner.y;
    drag_edge("sidebar edge", layout.sidebar_edge, ImGuiMouseCursor_ResizeEW,
              [&](Vec2 place) { sizes.sidebar_width = (end.x - place.x) / scale_; });
    drag_edge("tree edge", layout.tree_edge, ImGuiMouseCursor_ResizeNS,
              [&](Vec2 place) { sizes.tree_fraction = (place.y - top) / (end.y - top); });
  }

  void draw_panels(const Layout& layout) {
    draw_menu_bar(ui_, layout.menu_bar);
    draw_toolbar(ui_, layout.toolbar);
    tree_.draw(ui_, layout.tree);
    inspector_.draw(ui_, layout.inspector);
    draw_view_bar(ui_, layout.view_bar);
    draw_timeline(ui_, layout.timeline);
    viewport_.draw(ui_, layout.viewport);
    resize_panels(layout);
    draw_status_bar(ui_, layout.status_bar);

    if (!workspace_.prompts.questions.empty()) {
      picker_ = {};  // Reset the file picker, so that it starts afresh after the question.
      draw_question(ui_);
    } else if (workspace_.prompts.file_question) {
      picker_.draw(ui_);
    } else if (ui_.shows_render_dialog && workspace_.file.has_scene()) {
      draw_render_dialog(ui_);
    } else if (ui_.shows_shortcuts) {
      draw_shortcuts(ui_);
    }
  }

  // The workspace's threads wake the window, and so must end before it does.
  Window window_;
  Input input_{window_.handle()};
  ImGuiScope imgui_{window_.handle()};
  Workspace workspace_;
  UiContext ui_{workspace_, input_};

  Viewport viewport_;
  SceneTree tree_;
  Inspector inspector_;
  FilePicker picker_;

  float scale_ = 0;
  ImGuiID top_popup_ = 0;
  int frames_to_hold_ = 0;
  Stopwatch since_drawing_;
  int frames_to_draw_ = frames_to_settle;
};

Application::Application(const Options& options) : implementation_(std::make_unique<Implementation>(options)) {}
Application::~Application() = default;

Workspace& Application::workspace() { return implementation_->workspace(); }
void Application::step() { implementation_->step(); }

}  // namespace twinray::viewer
