#include "app/viewer/gl/objects.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"

namespace twinray::viewer::gl {
namespace {

/// Compiles and attaches a shader, and returns the compiler's log. The program then holds the only reference to the
/// shader.
std::string attach_shader(GLuint program, GLenum stage, std::string_view source) {
  const std::string text = fmt::format("#version 330 core\n{}", source);
  const char* const characters = text.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &characters, nullptr);
  glCompileShader(shader);
  std::array<char, 1024> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return log.data();
}

}  // namespace

int max_texture_size() {
  GLint side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
  return side;
}

RenderTarget::RenderTarget(GLint format) : format_(format) {
  glBindTexture(GL_TEXTURE_2D, texture());
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
  }
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
    glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_BORDER);
  }
  resize({1, 1});
}

void RenderTarget::resize(Size size) {
  if (size == size_) return;
  if (max(size.x, size.y) > max_texture_size()) {
    throw DeviceError(
        fmt::format("{}x{} is over OpenGL's limit of {} pixels a side", size.x, size.y, max_texture_size()));
  }
  glBindTexture(GL_TEXTURE_2D, texture());
  glTexImage2D(GL_TEXTURE_2D, 0, format_, size.x, size.y, 0, GL_RGBA, GL_FLOAT, nullptr);
  if (glGetError() == GL_OUT_OF_MEMORY) {
    size_ = {0, 0};
    throw DeviceError(fmt::format("OpenGL has no memory for {}x{} pixels", size.x, size.y));
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture(), 0);
  size_ = size;
}

void RenderTarget::bind(Size corner) const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, corner.x, corner.y);
}

Program::Program(std::string_view vertex_source, std::string_view fragment_source) : name_(glCreateProgram()) {
  std::string log = attach_shader(name_, GL_VERTEX_SHADER, vertex_source);
  log += attach_shader(name_, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(name_);
  GLint is_linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &is_linked);
  if (is_linked == GL_TRUE) return;
  glDeleteProgram(name_);
  throw DeviceError("OpenGL could not build a shader: " + log);
}

void Program::set(const char* sampler, const RenderTarget& texture, int unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture.texture());
  glActiveTexture(GL_TEXTURE0);
  set(sampler, unit);
}

void Program::draw_fullscreen(const RenderTarget& target, Size corner) const {
  target.bind(corner);
  glBindVertexArray(no_vertices_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace twinray::viewer::gl
