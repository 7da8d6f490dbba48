#pragma once

#include <memory>
#include <span>

#include "base/math/vector.h"

// CUDA-OpenGL interop, which takes the image from the film to the screen without a copy through the host. A build
// without the toolkit has these classes too. Their functions throw DeviceError.

namespace twinray::cuda {

/// Linear radiance in device memory, row by row from the top left. It may pass from one thread to another.
class DeviceImage {
 public:
  /// Sets the size, and leaves the pixels undefined. It allocates only if the image grows.
  void resize(uint32_t width, uint32_t height);

  uint32_t width() const { return width_; }
  uint32_t height() const { return height_; }

  /// The pixels are in device memory, so the host must not read or write them.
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

  /// Copies an image into the texture, starting at texel (0, 0). It uses its own stream, and so does not wait for a
  /// tile that is being traced.
  virtual void write(const DeviceImage& image) = 0;
};

/// Registers a GL_TEXTURE_2D of the format GL_RGBA32F with CUDA. It fails if OpenGL does not run on the card that
/// renders.
std::unique_ptr<SharedTexture> share_texture(uint32_t name);

}  // namespace twinray::cuda
