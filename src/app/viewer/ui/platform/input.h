#pragma once

#include <GLFW/glfw3.h>

#include <bitset>
#include <deque>
#include <filesystem>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "base/math/vector.h"

namespace twinray::viewer {

/// A key and the modifiers that are held with it, as GLFW numbers them. A letter is the one on the user's keyboard.
struct Keystroke {
  int key = GLFW_KEY_UNKNOWN;
  int modifiers = 0;

  bool operator==(const Keystroke&) const = default;
};

/// The window's events. Dear ImGui sees only the state at each frame, and would lose a quick click or two keys in a
/// slow frame. So they are queued here, and each frame gets as many as it can tell apart.
class Input {
 public:
  explicit Input(GLFWwindow* window);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  /// Whether events are waiting, so that a frame must be drawn.
  bool has_events() const { return !events_.empty(); }

  /// Gives the next events to Dear ImGui, before its frame begins. If `holds_back`, they wait for a later one.
  void feed(bool holds_back);

  /// The keystroke of this frame, if any.
  std::optional<Keystroke> keystroke() const { return keystroke_; }
  bool was_pressed(int key) const { return keystroke_ && keystroke_->key == key; }
  bool was_enter_pressed() const { return was_pressed(GLFW_KEY_ENTER) || was_pressed(GLFW_KEY_KP_ENTER); }

  /// Whether a physical key is down. Keys are named by their position on a US keyboard.
  bool is_held(int key) const { return held_[key]; }

  /// What the desktop has asked for since the last call. These do not wait for a frame.
  struct Requests {
    bool to_close = false;
    std::vector<std::filesystem::path> to_open;
  };
  Requests take_requests() { return std::exchange(requests_, {}); }

 private:
  struct Motion {
    std::optional<Vec2> position;  ///< It is absent when the cursor leaves the window.
  };
  struct Scroll {
    float steps;
  };
  struct Button {
    int button;
    bool is_down;
    int modifiers;
  };
  struct Key {
    int physical_key;
    Keystroke stroke;
    bool is_down;
  };
  struct Character {
    unsigned code;
  };
  struct Redraw {};  ///< The window must be drawn again.
  using Event = std::variant<Motion, Scroll, Button, Key, Character, Redraw>;

  static void push(GLFWwindow* window, const Event& event);
  void apply(const Event& event);

  std::deque<Event> events_;
  Requests requests_;

  std::optional<Vec2> cursor_;
  std::bitset<GLFW_MOUSE_BUTTON_LAST + 1> buttons_;
  std::bitset<GLFW_KEY_LAST + 1> held_;
  int modifiers_ = 0;
  std::optional<Keystroke> keystroke_;
};

}  // namespace twinray::viewer
