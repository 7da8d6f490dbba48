#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "app/viewer/edit/projection.h"
#include "support/files.h"

// A real X server, and real programs on it. Each test starts its own Xvfb, unless TWINRAY_DISPLAY names a display to
// use, such as one whose OpenGL runs on the GPU. The tests must then run one at a time.

namespace twinray::test {

using viewer::Rectangle;

/// Polls until the condition holds. Returns false after a timeout so long that only a fault can be the cause.
bool eventually(const std::function<bool()>& condition);

/// A running program, which is stopped if nobody waits for it. All that it prints goes to one log.
class Process {
 public:
  /// Finds the program on the PATH. Throws std::system_error.
  Process(std::vector<std::string> command, const std::filesystem::path& folder = ".");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  std::string log() const;

  /// Waits for the program. Returns its exit status, or -1 if it was killed or does not end.
  int finish();

 private:
  TemporaryFolder folder_;
  pid_t id_ = 0;
};

using Color = std::array<int, 3>;

struct Screenshot {
  Vec2 size{0};
  std::vector<Color> pixels;

  Color at(Vec2 point) const;

  /// Returns the positions of the pixels in the area that are within 2 levels of the colour.
  std::vector<Vec2> find(Color color, const Rectangle& area) const;
};

/// A display with no window manager, and so with at most one window. It is the DISPLAY of this process while it lives.
class Desktop {
 public:
  /// Returns the reason why no display can be started, if there is one.
  static std::optional<std::string> find_problem();

  Desktop();
  ~Desktop();

  /// Waits for the window, and gives it the keyboard.
  void focus_window();

  /// Runs xdotool with arguments that are separated by spaces, such as "mousemove 10 20 click 1".
  void xdotool(const std::string& arguments) const;

  std::string title() const;
  Screenshot screenshot() const;
  void resize(uint32_t width, uint32_t height) const;

  /// Asks the window to close, as a window manager does for the close button.
  void ask_to_close() const;

  /// Drops a file on the window, as a file manager does.
  void drop(const std::filesystem::path& file) const;

 private:
  struct Connection;

  std::optional<Process> server_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace twinray::test
