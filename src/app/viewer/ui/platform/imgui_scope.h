#pragma once

#include "app/viewer/ui/platform/dear_imgui.h"

// These must follow dear_imgui.h.
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

namespace twinray::viewer {

/// Owns Dear ImGui's context and its GLFW and OpenGL back ends.
class ImGuiScope {
 public:
  explicit ImGuiScope(GLFWwindow* window) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false;  // Blinking would keep the event loop from sleeping.
    ImGui_ImplGlfw_InitForOpenGL(window, false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_CreateDeviceObjects();
  }

  ImGuiScope(const ImGuiScope&) = delete;
  ImGuiScope& operator=(const ImGuiScope&) = delete;

  ~ImGuiScope() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
  }
};

}  // namespace twinray::viewer
