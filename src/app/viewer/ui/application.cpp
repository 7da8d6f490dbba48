#include "app/viewer/ui/application.h"

#include <fmt/format.h>

#include "app/viewer/ui/bars.h"
#include "app/viewer/ui/dialogs.h"
#include "app/viewer/ui/inspector.h"
#include "app/viewer/ui/layout.h"
#include "app/viewer/ui/scene_tree.h"
#include "app/viewer/ui/theme.h"
#include "app/viewer/ui/toolkit.h"
#include "app/viewer/ui/viewport.h"
#include "app/viewer/ui/window.h"

// This must follow dear_imgui.h.
#include <imgui_internal.h>

namespace twinray::viewer {
namespace {

/// Dear ImGui measures a popup in one frame, places it in the next, and moves the focus in a third.
constexpr int frames_to_settle = 4;

}  // namespace

class Application::Implementation {
 public:
  explicit Implementation(const Options& options)
      : window_(options.window_size, options.ui_scale), workspace_(options, Window::wake) {}

  Workspace& workspace() { return workspace_; }

  void step() {
    const double notice_seconds = seconds_until_a_notice_goes();
    const bool is_settled = frames_owed_ == 0 && !input_.has_events();
    Window::wait(is_settled ? min(notice_seconds, viewport_.is_animated() ? 1.0 / 120 : infinity) : 0);

    const Input::Requests requests = input_.take_requests();
    if (requests.to_close) close();
    if (!requests.to_open.empty()) workspace_.open_any(requests.to_open.front());
    const Workspace::Arrivals arrivals = workspace_.receive();
    if (arrivals.frame) viewport_.load_frame(workspace_);

    if (input_.has_events() || arrivals.other) frames_owed_ = frames_to_settle;
    if (frames_owed_ > 0 || arrivals.frame || viewport_.is_animated() || is_finite(notice_seconds)) draw();
    frames_owed_ = max(frames_owed_ - 1, frames_to_hold_);
    workspace_.send();
  }

 private:
  double seconds_until_a_notice_goes() {
    double seconds = infinity;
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

  void draw() {
    const Vec2 size = window_.size();
    const float scale = window_.scale();
    if (std::exchange(scale_, scale) != scale) apply_theme(scale);

    // A window with no area still has its frames, which take in its events and draw nothing.
    ImGui_ImplGlfw_NewFrame();
    ImGui::GetIO().DisplaySize = size;
    ImGui::GetIO().DisplayFramebufferScale = Vec2(1);
    input_.feed(frames_to_hold_ > 0);
    ImGui::NewFrame();
    ImGui::GetCurrentContext()->DimBgRatio = 1;  // A fade would need frames of its own.
    const std::optional<Keystroke> after_typing = end_typing_for_a_file_command();
    if (!after_typing) take_keystroke();
    draw_panels(Layout::of(size, scale));
    if (after_typing) run_keystroke(ui_, *after_typing);
    ImGui::Render();
    hold_input_for_popups();
    if (!ImGui::IsAnyItemActive() && !viewport_.is_engaged()) workspace_.document.close_step();
    workspace_.send();  // Before the swap, which may wait for the screen.

    window_.set_title(
        fmt::format("{}{} - Twinray", workspace_.document.is_modified() ? "*" : "", workspace_.file.name()));
    if (size.x == 0 || size.y == 0) return;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    const ImVec4 backdrop = ImGui::ColorConvertU32ToFloat4(color::backdrop);
    glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_.handle());
  }

  /// Whatever is typed ahead must not arrive before a popup has appeared, or its text field has the focus again.
  void hold_input_for_popups() {
    const auto& popups = ImGui::GetCurrentContext()->OpenPopupStack;
    const ImGuiID top = popups.empty() ? 0 : popups.back().PopupId;
    const bool is_new = std::exchange(top_popup_, top) != top;
    frames_to_hold_ = is_new || input_.was_enter_pressed() ? frames_to_settle - 1 : max(frames_to_hold_ - 1, 0);
  }

  /// Ctrl+S in the middle of a field saves what was typed. The field takes its value when it is next drawn.
  std::optional<Keystroke> end_typing_for_a_file_command() {
    const std::optional<Keystroke> keystroke = input_.keystroke();
    if (!keystroke || !ImGui::GetIO().WantTextInput || workspace_.prompts.is_waiting()) return std::nullopt;
    if (!is_file_command(*keystroke)) return std::nullopt;
    ImGui::ClearActiveID();
    return keystroke;
  }

  void take_keystroke() {
    const std::optional<Keystroke> keystroke = input_.keystroke();
    if (!keystroke || workspace_.prompts.is_waiting() || ui_.shows_shortcuts) return;
    if (ImGui::IsAnyItemActive() || viewport_.is_engaged()) return;
    if (!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return run_keystroke(ui_, *keystroke);
    if (keystroke->key == GLFW_KEY_ESCAPE) ImGui::ClosePopupToLevel(0, true);
  }

  void draw_panels(const Layout& layout) {
    draw_menu_bar(ui_, layout.menu_bar);
    draw_toolbar(ui_, layout.toolbar);
    tree_.draw(ui_, layout.tree);
    inspector_.draw(ui_, layout.inspector);
    viewport_.draw(ui_, layout.viewport);
    draw_status_bar(ui_, layout.status_bar);

    if (!workspace_.prompts.questions.empty()) {
      picker_ = {};  // If it was open, it begins afresh afterwards.
      draw_question(ui_);
    } else if (workspace_.prompts.file_question) {
      picker_.draw(ui_);
    } else if (ui_.shows_shortcuts) {
      draw_shortcuts(ui_);
    }
  }

  // The workspace's threads wake the window, and so must end before it does.
  Window window_;
  Input input_{window_.handle()};
  Toolkit toolkit_{window_.handle()};
  Workspace workspace_;
  UiContext ui_{workspace_, input_};

  Viewport viewport_;
  SceneTree tree_;
  Inspector inspector_;
  FilePicker picker_;

  float scale_ = 0;
  ImGuiID top_popup_ = 0;
  int frames_to_hold_ = 0;
  int frames_owed_ = frames_to_settle;
};

Application::Application(const Options& options) : implementation_(std::make_unique<Implementation>(options)) {}
Application::~Application() = default;

Workspace& Application::workspace() { return implementation_->workspace(); }
void Application::step() { implementation_->step(); }

}  // namespace twinray::viewer
