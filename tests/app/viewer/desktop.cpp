#include "app/viewer/desktop.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iterator>
#include <span>
#include <sstream>
#include <thread>
#include <utility>

#include "base/read_file.h"
#include "base/stopwatch.h"

namespace twinray::test {

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch waiting; waiting.seconds() < 60; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    if (condition()) return true;
  }
  return false;
}

Process::Process(std::vector<std::string> command, const std::filesystem::path& folder) {
  std::vector<char*> arguments(command.size() + 1, nullptr);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, folder_.write("log", "").c_str(), O_WRONLY | O_APPEND, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
  if (id_ != 0) kill(id_, SIGTERM);  // So that a server removes its socket.
  if (id_ != 0) finish();
}

std::string Process::log() const { return read_file(folder_.path() / "log"); }

int Process::finish() {
  const pid_t id = std::exchange(id_, 0);
  int ending = 0;
  if (!eventually([&] { return waitpid(id, &ending, WNOHANG) != 0; })) {
    kill(id, SIGKILL);
    waitpid(id, &ending, 0);
  }
  return WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
}

Color Screenshot::at(Vec2 point) const {
  return pixels.at(static_cast<size_t>(point.y) * static_cast<size_t>(size.x) + static_cast<size_t>(point.x));
}

std::vector<Vec2> Screenshot::find(Color color, const Rectangle& area) const {
  std::vector<Vec2> found;
  const glm::ivec2 end = area.far_corner();
  for (auto y = static_cast<int>(area.corner.y); y < end.y; ++y) {
    for (auto x = static_cast<int>(area.corner.x); x < end.x; ++x) {
      if (std::ranges::equal(at({x, y}), color, [](int a, int b) { return abs(a - b) <= 2; })) found.emplace_back(x, y);
    }
  }
  return found;
}

struct Desktop::Connection {
  std::unique_ptr<::Display, decltype(&XCloseDisplay)> owner{XOpenDisplay(nullptr), XCloseDisplay};
  ::Display* display = owner.get();
  Window window = 0;

  long atom(const char* name) const { return static_cast<long>(XInternAtom(display, name, False)); }

  void send(const char* message, const std::array<long, 5>& data) const {
    XEvent event{
        .xclient = {.type = ClientMessage, .window = window, .message_type = Atom(atom(message)), .format = 32}};
    std::ranges::copy(data, event.xclient.data.l);
    XSendEvent(display, window, False, NoEventMask, &event);
    XSync(display, False);
  }

  std::string title_of(Window any) const {
    char* name = nullptr;
    XFetchName(display, any, &name);
    const std::unique_ptr<char, decltype(&XFree)> owned(name, XFree);
    return name != nullptr ? name : "";
  }

  bool find_window() {
    Window root = 0;
    Window* children = nullptr;
    unsigned count = 0;
    XQueryTree(display, DefaultRootWindow(display), &root, &root, &children, &count);
    const std::unique_ptr<Window, decltype(&XFree)> owned(children, XFree);
    for (const Window child : std::span(children, count)) {
      if (title_of(child).ends_with(" - Twinray")) window = child;
    }
    return window != 0;
  }
};

std::optional<std::string> Desktop::find_problem() {
  if (std::getenv("TWINRAY_DISPLAY") != nullptr) return std::nullopt;
  try {
    Process({"Xvfb", "-help"}).finish();
    return std::nullopt;
  } catch (const std::system_error&) {
    return "Xvfb is not installed";
  }
}

Desktop::Desktop() {
  if (const char* chosen = std::getenv("TWINRAY_DISPLAY")) {
    setenv("DISPLAY", chosen, 1);
  } else {
    // Once it is ready, the server prints the number of the free display that it has found.
    server_.emplace(std::vector<std::string>{"Xvfb", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset",
                                             "-displayfd", "1"});
    std::string number;
    const auto has_number = [&] {
      std::istringstream lines(server_->log());
      while (std::getline(lines, number) && !lines.eof()) {
        if (!number.empty() && std::ranges::all_of(number, isdigit)) return true;
      }
      return false;
    };
    if (!eventually(has_number)) throw std::runtime_error("Xvfb did not start: " + server_->log());
    setenv("DISPLAY", (":" + number).c_str(), 1);
  }
  connection_ = std::make_unique<Connection>();
  if (connection_->display == nullptr) throw std::runtime_error("the display cannot be opened");
  XSetErrorHandler([](::Display*, XErrorEvent*) { return 0; });  // A window may go while it is looked at.
}

Desktop::~Desktop() { unsetenv("DISPLAY"); }

void Desktop::focus_window() {
  connection_->window = 0;
  if (!eventually([&] { return connection_->find_window(); })) throw std::runtime_error("no window has opened");
  XMoveWindow(connection_->display, connection_->window, 0, 0);
  XSetInputFocus(connection_->display, connection_->window, RevertToParent, CurrentTime);
  XSync(connection_->display, False);
}

void Desktop::xdotool(const std::string& arguments) const {
  std::istringstream words("xdotool " + arguments);
  Process process({std::istream_iterator<std::string>(words), {}});
  if (process.finish() != 0) throw std::runtime_error("xdotool " + arguments + ": " + process.log());
}

std::string Desktop::title() const { return connection_->title_of(connection_->window); }

Screenshot Desktop::screenshot() const {
  XWindowAttributes window{};
  XGetWindowAttributes(connection_->display, connection_->window, &window);
  const auto destroy = [](XImage* image) { XDestroyImage(image); };
  const std::unique_ptr<XImage, decltype(destroy)> image(
      XGetImage(connection_->display, connection_->window, 0, 0, window.width, window.height, AllPlanes, ZPixmap));
  if (!image) throw std::runtime_error("the window has gone");

  Screenshot shot{.size = {window.width, window.height}};
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x) {
      const auto pixel = static_cast<int>(XGetPixel(image.get(), x, y));
      shot.pixels.push_back({pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255});
    }
  }
  return shot;
}

void Desktop::resize(uint32_t width, uint32_t height) const {
  XResizeWindow(connection_->display, connection_->window, width, height);
  XSync(connection_->display, False);
}

void Desktop::ask_to_close() const { connection_->send("WM_PROTOCOLS", {connection_->atom("WM_DELETE_WINDOW")}); }

void Desktop::drop(const std::filesystem::path& file) const {
  // The source's side of XDND, version 5: it offers a list of URIs, and hands that over when asked.
  const Connection& x = *connection_;
  const Window source = XCreateSimpleWindow(x.display, DefaultRootWindow(x.display), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(x.display, x.atom("XdndSelection"), source, CurrentTime);
  x.send("XdndEnter", {static_cast<long>(source), 5L << 24, x.atom("text/uri-list")});
  x.send("XdndDrop", {static_cast<long>(source)});

  XEvent event{};
  if (!eventually([&] { return XCheckTypedEvent(x.display, SelectionRequest, &event) != 0; })) {
    throw std::runtime_error("the window did not take the drop");
  }
  const XSelectionRequestEvent request = event.xselectionrequest;
  const std::string uris = "file://" + file.string() + "\r\n";
  XChangeProperty(x.display, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uris.data()), static_cast<int>(uris.size()));
  event.xselection = {.type = SelectionNotify,
                      .requestor = request.requestor,
                      .selection = request.selection,
                      .target = request.target,
                      .property = request.property,
                      .time = request.time};
  XSendEvent(x.display, request.requestor, False, NoEventMask, &event);
  XSync(x.display, False);
}

}  // namespace twinray::test
