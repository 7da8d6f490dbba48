#include "app/viewer/ui/platform/window.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/gl.h>

#include <utility>

#include "base/error.h"

namespace twinray::viewer {
namespace {

[[noreturn]] void fail(std::string_view what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw DeviceError(fmt::format("{} ({}); to make an image without a window, use `render`", what,
                                cause != nullptr ? cause : "no cause was given"));
}

ImageSize default_size(std::optional<float> scale) {
  Vec2 wanted(1600, 900);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    float desktop_scale = 1;
    glfwGetMonitorContentScale(monitor, &desktop_scale, nullptr);
    glm::ivec2 room(0);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    wanted *= scale.value_or(desktop_scale);
    if (room.x > 0 && room.y > 0) wanted = glm::min(wanted, 0.94f * Vec2(room));
  }
  return {static_cast<uint32_t>(wanted.x), static_cast<uint32_t>(wanted.y)};
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() != GLFW_TRUE) fail("there is no display to open a window on");
}

Window::Library::~Library() { glfwTerminate(); }

void Window::Destroy::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

Window::Window(std::optional<ImageSize> size, std::optional<float> scale) : scale_(scale) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Twinray");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "viewer");
  const auto [width, height] = size.value_or(default_size(scale));
  handle_.reset(glfwCreateWindow(static_cast<int>(width), static_cast<int>(height), "Twinray", nullptr, nullptr));
  if (!handle_) fail("the display has no OpenGL 3.3");

  glfwMakeContextCurrent(handle());
  if (gladLoadGL(glfwGetProcAddress) == 0) fail("OpenGL could not be loaded");
  glfwSwapInterval(1);
}

Vec2 Window::size() const {
  if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE) return Vec2(0);
  glm::ivec2 size(0);
  glfwGetFramebufferSize(handle(), &size.x, &size.y);
  return size;
}

float Window::scale() const {
  float desktop_scale = 1;
  glfwGetWindowContentScale(handle(), &desktop_scale, nullptr);
  return scale_.value_or(clamp(desktop_scale, 1.0f, 4.0f));
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

void Window::wait(double seconds) {
  if (seconds <= 0) return glfwPollEvents();
  is_finite(seconds) ? glfwWaitEventsTimeout(seconds) : glfwWaitEvents();
}

void Window::wake() { glfwPostEmptyEvent(); }

}  // namespace twinray::viewer
