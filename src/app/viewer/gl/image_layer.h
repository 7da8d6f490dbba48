#pragma once

#include <array>

#include "app/viewer/gl/objects.h"
#include "base/error.h"
#include "base/image/display.h"
#include "base/image/image.h"
#include "cuda/gl/gl_interop.h"

namespace twinray::viewer::gl {

/// CUDA cannot write to OpenGL's textures, though copying through the host may still work.
class InteropError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// An image of floats in a texture, and beside it the 8-bit picture that a DisplayTransform makes of it. The textures
/// only grow, so that a change of resolution costs no allocation.
class ImageLayer {
 public:
  /// These throw DeviceError if the image is too large. The second also throws InteropError.
  void load(const Image& image);
  void load(const cuda::DeviceImage& image);

  /// Of the image, which fills a corner of the textures.
  Size size() const { return size_; }

  const Target& values() const { return values_; }
  const Target& picture() const { return picture_; }

  Rgb value_at(Size pixel) const;

 private:
  void make_room(Size size);

  Size size_{1};
  Target values_{GL_RGBA32F};
  Target picture_{GL_RGBA8};
  std::unique_ptr<cuda::SharedTexture> shared_;  ///< For `values_`, once the GPU has had a frame.
};

/// Makes the pictures of layers.
class DisplayTransform {
 public:
  DisplayTransform();

  void develop(const ImageLayer& radiance, const Display& display) const;
  void develop_heat_map(const ImageLayer& gaps) const;

 private:
  Program develop_;
  Program heat_;
};

}  // namespace twinray::viewer::gl
