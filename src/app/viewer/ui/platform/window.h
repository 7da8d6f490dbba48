#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/session/setup/options.h"

struct GLFWwindow;

namespace twinray::viewer {

/// The program's one window, with a current OpenGL 3.3 context. It must be used on the main thread, which is the UI
/// thread.
class Window {
 public:
  /// The default size suits the screen and `scale`, or the desktop's scale if that is absent. Throws DeviceError if
  /// there is no display or no such OpenGL.
  Window(std::optional<ImageSize> size, std::optional<float> scale);

  GLFWwindow* handle() const { return handle_.get(); }

  /// The size in pixels, which is zero while the window is minimised.
  Vec2 size() const;

  /// The UI scale, in pixels per design unit. It follows the window from one monitor to another.
  float scale() const;
  void set_scale(float scale) { scale_ = scale; }

  void set_title(const std::string& title);

  /// Handles events, after waiting at most this long for one.
  static void wait(double seconds);

  /// Makes wait() return. Any thread may call it while a window exists.
  static void wake();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  struct Destroy {
    void operator()(GLFWwindow* window) const;
  };

  Library library_;
  std::unique_ptr<GLFWwindow, Destroy> handle_;
  std::optional<float> scale_;
  std::string title_;
};

}  // namespace twinray::viewer
