#pragma once

#include <memory>
#include <span>

#include "base/math/vector.h"

// How a picture gets from the film to the screen without leaving the card. A build without the toolkit has these
// classes too. They throw DeviceError.

namespace twinray::cuda {

/// Linear radiance in device memory, row by row from the top left. It may pass from one thread to another.
class DeviceImage {
 public:
  /// Allocates only to grow. The pixels are left undefined.
  void resize(uint32_t width, uint32_t height);

  uint32_t width() const { return width_; }
  uint32_t height() const { return height_; }

  /// Not for the host to read or write.
  std::span<Rgb> pixels() const { return {pixels_.get(), size_t{width_} * height_}; }

 private:
  struct Free {
    void operator()(Rgb* pixels) const;
  };

  std::unique_ptr<Rgb, Free> pixels_;
  size_t capacity_ = 0;
  uint32_t width_ = 0;
  uint32_t height_ = 0;
};

/// An OpenGL texture that kernels can write. Only the thread whose context holds the texture may make, use or destroy
/// one, and the texture must keep its storage meanwhile.
class SharedTexture {
 public:
  SharedTexture() = default;
  SharedTexture(const SharedTexture&) = delete;
  SharedTexture& operator=(const SharedTexture&) = delete;
  virtual ~SharedTexture() = default;

  /// From the first texel on. It works on a stream of its own, and so does not queue behind a pass.
  virtual void write(const DeviceImage& image) = 0;
};

/// For a GL_TEXTURE_2D of GL_RGBA32F. It fails if OpenGL does not run on the card that renders.
std::unique_ptr<SharedTexture> share_texture(uint32_t name);

}  // namespace twinray::cuda
