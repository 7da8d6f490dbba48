#pragma once

// Hands input to Dear ImGui. Up to 1.86 it reads the present state from fields, by GLFW's key codes; from 1.87 it takes
// events, with key codes of its own.

#include <map>

#include "app/viewer/ui/platform/dear_imgui.h"
#include "app/viewer/ui/platform/input.h"

namespace twinray::viewer {

#if IMGUI_VERSION_NUM < 18700

inline void send_key(int key, bool is_down) { ImGui::GetIO().KeysDown[key] = is_down; }
inline void send_scroll(float steps) { ImGui::GetIO().MouseWheel += steps; }
inline void send_cursor(Vec2 position) { ImGui::GetIO().MousePos = position; }
inline void send_button(int button, bool is_down) { ImGui::GetIO().MouseDown[button] = is_down; }

inline void send_modifiers(int modifiers) {
  ImGuiIO& io = ImGui::GetIO();
  io.KeyShift = (modifiers & GLFW_MOD_SHIFT) != 0;
  io.KeyCtrl = (modifiers & GLFW_MOD_CONTROL) != 0;
  io.KeyAlt = (modifiers & GLFW_MOD_ALT) != 0;
}

#else

/// Forwards only the keys that Dear ImGui's controls use.
inline void send_key(int key, bool is_down) {
  static const std::map<int, ImGuiKey> keys{{GLFW_KEY_TAB, ImGuiKey_Tab},
                                            {GLFW_KEY_LEFT, ImGuiKey_LeftArrow},
                                            {GLFW_KEY_RIGHT, ImGuiKey_RightArrow},
                                            {GLFW_KEY_UP, ImGuiKey_UpArrow},
                                            {GLFW_KEY_DOWN, ImGuiKey_DownArrow},
                                            {GLFW_KEY_PAGE_UP, ImGuiKey_PageUp},
                                            {GLFW_KEY_PAGE_DOWN, ImGuiKey_PageDown},
                                            {GLFW_KEY_HOME, ImGuiKey_Home},
                                            {GLFW_KEY_END, ImGuiKey_End},
                                            {GLFW_KEY_INSERT, ImGuiKey_Insert},
                                            {GLFW_KEY_DELETE, ImGuiKey_Delete},
                                            {GLFW_KEY_BACKSPACE, ImGuiKey_Backspace},
                                            {GLFW_KEY_SPACE, ImGuiKey_Space},
                                            {GLFW_KEY_ENTER, ImGuiKey_Enter},
                                            {GLFW_KEY_KP_ENTER, ImGuiKey_KeypadEnter},
                                            {GLFW_KEY_ESCAPE, ImGuiKey_Escape}};
  if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z)
    ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(ImGuiKey_A + (key - GLFW_KEY_A)), is_down);
  if (const auto named = keys.find(key); named != keys.end()) ImGui::GetIO().AddKeyEvent(named->second, is_down);
}

inline void send_scroll(float steps) { ImGui::GetIO().AddMouseWheelEvent(0, steps); }
inline void send_cursor(Vec2 position) { ImGui::GetIO().AddMousePosEvent(position.x, position.y); }
inline void send_button(int button, bool is_down) { ImGui::GetIO().AddMouseButtonEvent(button, is_down); }

inline void send_modifiers(int modifiers) {
  ImGuiIO& io = ImGui::GetIO();
  io.ConfigInputTrickleEventQueue = false;  // Input has already spread the events over frames.
  io.AddKeyEvent(ImGuiKey_ModShift, (modifiers & GLFW_MOD_SHIFT) != 0);
  io.AddKeyEvent(ImGuiKey_ModCtrl, (modifiers & GLFW_MOD_CONTROL) != 0);
  io.AddKeyEvent(ImGuiKey_ModAlt, (modifiers & GLFW_MOD_ALT) != 0);
}

#endif

}  // namespace twinray::viewer
