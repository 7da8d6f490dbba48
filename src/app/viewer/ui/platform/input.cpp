#include "app/viewer/ui/platform/input.h"

#include "app/viewer/ui/platform/imgui_input.h"
#include "base/overloaded.h"

namespace twinray::viewer {
namespace {

Input& input_of(GLFWwindow* window) { return *static_cast<Input*>(glfwGetWindowUserPointer(window)); }

/// Maps a physical key to the letter that the keyboard layout gives it. GLFW names keys by position, but Ctrl+Z should
/// be wherever the Z is.
int to_layout_key(int key) {
  const char* name = glfwGetKeyName(key, 0);
  return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : key;
}

int modifier_of(int key) {
  if (key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT) return GLFW_MOD_SHIFT;
  if (key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL) return GLFW_MOD_CONTROL;
  return key == GLFW_KEY_LEFT_ALT ? GLFW_MOD_ALT : 0;
}

/// Converts a cursor position to pixels. Some desktops report it in larger units.
Vec2 in_pixels(GLFWwindow* window, Vec2 position) {
  int units = 0;
  int pixels = 0;
  glfwGetWindowSize(window, &units, nullptr);
  glfwGetFramebufferSize(window, &pixels, nullptr);
  return units > 0 ? position * (static_cast<float>(pixels) / static_cast<float>(units)) : position;
}

}  // namespace

Input::Input(GLFWwindow* window) {
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) { push(from, Motion{Vec2(x, y)}); });
  glfwSetCursorEnterCallback(window, [](GLFWwindow* from, int has_entered) {
    if (has_entered == GLFW_FALSE) push(from, Motion{});
  });
  glfwSetScrollCallback(window,
                        [](GLFWwindow* from, double /*x*/, double y) { push(from, Scroll{static_cast<float>(y)}); });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int modifiers) {
    push(from, Button{button, action == GLFW_PRESS, modifiers});
  });
  glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int /*scancode*/, int action, int modifiers) {
    if (key == GLFW_KEY_UNKNOWN || action == GLFW_REPEAT)
      return push(from, Redraw{});  // Dear ImGui repeats keys itself.
    const bool is_down = action == GLFW_PRESS;
    push(from, Key{key,
                   {to_layout_key(key), is_down ? modifiers | modifier_of(key) : modifiers & ~modifier_of(key)},
                   is_down});
  });
  glfwSetCharCallback(window, [](GLFWwindow* from, unsigned code) { push(from, Character{code}); });

  glfwSetWindowRefreshCallback(window, [](GLFWwindow* from) { push(from, Redraw{}); });
  glfwSetFramebufferSizeCallback(window, [](GLFWwindow* from, int, int) { push(from, Redraw{}); });
  glfwSetWindowContentScaleCallback(window, [](GLFWwindow* from, float, float) { push(from, Redraw{}); });
  glfwSetWindowCloseCallback(window, [](GLFWwindow* from) {
    input_of(from).requests_.to_close = true;
    push(from, Redraw{});
  });
  glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** paths) {
    input_of(from).requests_.to_open.assign(paths, paths + count);
    push(from, Redraw{});
  });
}

void Input::push(GLFWwindow* window, const Event& event) { input_of(window).events_.push_back(event); }

void Input::feed(bool holds_back) {
  keystroke_.reset();
  bool has_applied = false;
  bool has_typed = false;
  const auto was_held = held_;
  for (; !events_.empty(); events_.pop_front()) {
    // A mouse button event gets a frame to itself. A keystroke ends the frame, except for the text that it types.
    const Event& event = events_.front();
    const bool is_button = std::holds_alternative<Button>(event);
    const bool is_text = std::holds_alternative<Character>(event);
    const auto* key = std::get_if<Key>(&event);
    // A key's release is not held back, or Dear ImGui would repeat the key where frames are slow.
    if (holds_back && (key == nullptr || key->is_down)) break;
    if (is_button && has_applied) break;
    if (keystroke_ && !is_text) break;
    if (key != nullptr && key->is_down && (has_typed || was_held[key->physical_key]) && has_applied) break;

    apply(event);
    has_applied = true;
    has_typed = has_typed || is_text;
    if (is_button) {
      events_.pop_front();
      break;
    }
  }

  send_cursor(cursor_ ? in_pixels(glfwGetCurrentContext(), *cursor_) : Vec2(-FLT_MAX));
  for (int button = 0; button < ImGuiMouseButton_COUNT; ++button) send_button(button, buttons_[button]);
  send_modifiers(modifiers_);
}

void Input::apply(const Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  std::visit(Overloaded{[&](const Motion& motion) {
                          if (motion.position || buttons_.none()) cursor_ = motion.position;
                        },
                        [](const Scroll& scroll) { send_scroll(scroll.steps); },
                        [&](const Button& button) {
                          buttons_[button.button] = button.is_down;
                          modifiers_ = button.modifiers;
                        },
                        [&](const Key& key) {
                          held_[key.physical_key] = key.is_down;
                          send_key(key.stroke.key, key.is_down);
                          modifiers_ = key.stroke.modifiers;
                          if (key.is_down) keystroke_ = key.stroke;
                        },
                        [&](const Character& character) { io.AddInputCharacter(character.code); },
                        [](const Redraw& /*redraw*/) {}},
             event);
}

}  // namespace twinray::viewer
