#pragma once

#include "app/viewer/ui/dear_imgui.h"

// These must follow dear_imgui.h.
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

namespace twinray::viewer {

/// Owns Dear ImGui's state.
class Toolkit {
 public:
  explicit Toolkit(GLFWwindow* window) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false;  // Or the window could never sleep.
    ImGui_ImplGlfw_InitForOpenGL(window, false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_CreateDeviceObjects();
  }

  Toolkit(const Toolkit&) = delete;
  Toolkit& operator=(const Toolkit&) = delete;

  ~Toolkit() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
  }
};

}  // namespace twinray::viewer
