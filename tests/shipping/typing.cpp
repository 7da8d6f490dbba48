// Types into a text box through the viewer's input functions, with whichever Dear ImGui it is compiled against, and
// prints what was entered.

#include <array>
#include <cstdio>

#include "app/viewer/ui/platform/imgui_input.h"

int main() {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {200, 200};
  io.IniFilename = nullptr;
  io.Fonts->Build();

  std::array<char, 16> text{};
  const auto frame = [&](bool takes_focus = false) {
    twinray::viewer::send_modifiers(0);
    ImGui::NewFrame();
    if (takes_focus) ImGui::SetKeyboardFocusHere();
    if (ImGui::InputText("text", text.data(), text.size(), ImGuiInputTextFlags_EnterReturnsTrue))
      std::printf("%s entered %s\n", IMGUI_VERSION, text.data());
    ImGui::Render();
  };
  for (int warm_up = 0; warm_up < 4; ++warm_up) frame(warm_up < 2);

  io.AddInputCharactersUTF8("abc");
  frame();
  for (const int key : {GLFW_KEY_BACKSPACE, GLFW_KEY_HOME, GLFW_KEY_DELETE, GLFW_KEY_ENTER}) {
    for (const bool is_down : {true, false}) {
      twinray::viewer::send_key(key, is_down);
      frame();
    }
  }
}
