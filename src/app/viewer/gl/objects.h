#pragma once

#include <glad/gl.h>

#include <glm/vec2.hpp>
#include <string_view>
#include <utility>

#include "base/math/vector.h"

// Owners of OpenGL's objects. Like all in this folder they are for the UI thread, while its context is current.

namespace twinray::viewer::gl {

/// `make` and `release` are the loader's pointers to a pair of functions such as glGenTextures and glDeleteTextures.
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
int largest_side();

/// A texture that can be drawn into and read back. Its first row is a picture's top.
class Target {
 public:
  explicit Target(GLint format);

  /// A change of size loses the contents. Throws DeviceError if OpenGL cannot hold that much.
  void resize(Size size);

  Size size() const { return size_; }
  GLuint texture() const { return texture_.name(); }

  /// Makes a corner of this size what is drawn into and read from.
  void bind(Size corner) const;

 private:
  GLint format_;
  Size size_{0};
  Texture texture_;
  Framebuffer framebuffer_;
};

class Program {
 public:
  /// The sources leave out the version. Throws DeviceError, with the compiler's log.
  Program(std::string_view vertex_source, std::string_view fragment_source);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(name_); }

  /// Call it before the functions below.
  void use() const { glUseProgram(name_); }

  void set(const char* uniform, int value) const { glUniform1i(find(uniform), value); }
  void set(const char* uniform, float value) const { glUniform1f(find(uniform), value); }
  void set(const char* uniform, Vec2 value) const { glUniform2f(find(uniform), value.x, value.y); }
  void set(const char* uniform, Vec3 value) const { glUniform3f(find(uniform), value.x, value.y, value.z); }
  void set(const char* sampler, const Target& texture, int unit) const;

  /// For a program whose vertex shader is cover.vert.
  void cover(const Target& target, Size corner) const;

 private:
  GLint find(const char* uniform) const { return glGetUniformLocation(name_, uniform); }

  VertexArray no_vertices_;
  GLuint name_;
};

}  // namespace twinray::viewer::gl
