#pragma once

#include <glad/gl.h>

#include <glm/vec2.hpp>
#include <string_view>
#include <utility>

#include "base/math/vector.h"

// RAII wrappers for OpenGL objects. Like everything in this folder, they must be used on the UI thread, while its
// context is current.

namespace twinray::viewer::gl {

/// Owns one OpenGL object. `make` and `release` are the loader's pointers to a pair of functions such as glGenTextures
/// and glDeleteTextures.
template <auto& make, auto& release>
class Object {
 public:
  Object() { make(1, &name_); }
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  ~Object() { release(1, &name_); }

  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }

  GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

using Buffer = Object<glGenBuffers, glDeleteBuffers>;
using Framebuffer = Object<glGenFramebuffers, glDeleteFramebuffers>;
using Texture = Object<glGenTextures, glDeleteTextures>;
using VertexArray = Object<glGenVertexArrays, glDeleteVertexArrays>;

using Size = glm::ivec2;

/// The most texels that a texture may have on a side.
int max_texture_size();

/// A texture with a framebuffer, which can be drawn into and read back. Its first row is the top of the image.
class RenderTarget {
 public:
  explicit RenderTarget(GLint format);

  /// A change of size loses the contents. Throws DeviceError if OpenGL cannot hold that much.
  void resize(Size size);

  Size size() const { return size_; }
  GLuint texture() const { return texture_.name(); }

  /// Binds the framebuffer, with a viewport of this size at its origin.
  void bind(Size corner) const;

 private:
  GLint format_;
  Size size_{0};
  Texture texture_;
  Framebuffer framebuffer_;
};

/// A linked GLSL program.
class Program {
 public:
  /// The sources must leave out the #version line. Throws DeviceError, with the compiler's log.
  Program(std::string_view vertex_source, std::string_view fragment_source);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(name_); }

  /// Binds the program. Call it before the functions below.
  void use() const { glUseProgram(name_); }

  void set(const char* uniform, int value) const { glUniform1i(find(uniform), value); }
  void set(const char* uniform, float value) const { glUniform1f(find(uniform), value); }
  void set(const char* uniform, Vec2 value) const { glUniform2f(find(uniform), value.x, value.y); }
  void set(const char* uniform, Vec3 value) const { glUniform3f(find(uniform), value.x, value.y, value.z); }
  void set(const char* sampler, const RenderTarget& texture, int unit) const;

  /// Runs the fragment shader over a corner of the target. The vertex shader must be fullscreen.vert.
  void draw_fullscreen(const RenderTarget& target, Size corner) const;

 private:
  GLint find(const char* uniform) const { return glGetUniformLocation(name_, uniform); }

  VertexArray no_vertices_;
  GLuint name_;
};

}  // namespace twinray::viewer::gl
