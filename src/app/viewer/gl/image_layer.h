#pragma once

#include <array>

#include "app/viewer/gl/objects.h"
#include "base/error.h"
#include "base/image/color/display.h"
#include "base/image/image.h"
#include "cuda/gl/gl_interop.h"

namespace twinray::viewer::gl {

/// The error that is thrown when CUDA cannot write to OpenGL's textures. Copying through the host may still work.
class InteropError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// A float texture that holds an image, and an 8-bit texture for its tone-mapped colours. The textures only grow, so
/// that a change of resolution costs no allocation.
class ImageLayer {
 public:
  /// Uploads an image from the host. Throws DeviceError if it is too large.
  void load(const Image& image);

  /// The same for a rendered image, which it keeps.
  void load(std::shared_ptr<const Image> image);

  /// Fills the 8-bit texture as a PNG is filled, over a checkerboard where there is alpha, if the image or the display
  /// needs more than the shader does. Returns whether it has.
  bool tone_map_on_host(const Display& display) const;

  /// Copies an image from the GPU through CUDA-OpenGL interop. Throws DeviceError if it is too large, or InteropError.
  void load(const cuda::DeviceImage& image);

  /// The size of the image, which fills a corner of the textures.
  Size size() const { return size_; }

  const RenderTarget& values() const { return values_; }
  const RenderTarget& colors() const { return colors_; }

  Rgb value_at(Size pixel) const;

 private:
  void reserve(Size size);

  std::shared_ptr<const Image> rendered_;  ///< The image, if it was rendered into host memory.
  Size size_{1};
  RenderTarget values_{GL_RGBA32F};
  RenderTarget colors_{GL_RGBA8};
  /// CUDA's mapping of `values_`, made for the first frame from the GPU.
  std::unique_ptr<cuda::SharedTexture> shared_;
};

/// Fills a layer's 8-bit texture from its float texture, by tone mapping or as a heat map.
class DisplayTransform {
 public:
  DisplayTransform();

  void tone_map(const ImageLayer& radiance, const Display& display) const;
  void draw_heat_map(const ImageLayer& errors) const;

 private:
  Program tone_map_;
  Program heat_;
};

}  // namespace twinray::viewer::gl
