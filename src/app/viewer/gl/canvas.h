#pragma once

#include "app/viewer/gl/image_layer.h"
#include "app/viewer/gl/selection_mask.h"
#include "app/viewer/live/frame.h"

namespace twinray::viewer::gl {

/// How a frame is to appear.
struct Look {
  Size size;  ///< In the window.
  Display display;
  float split = 1;  ///< Where the second image begins, as a part of the width.
  bool shows_difference = false;
  float outline_radius = 0;  ///< In pixels.
  Rgb outline_color{1};

  bool operator==(const Look&) const = default;
};

/// Draws frames into a texture for the window. Where two images are compared, the CPU's or the render is the left one.
class Canvas {
 public:
  Canvas();

  /// Throws as ImageLayer::load() does.
  void load(const Frame& frame);

  void select(const Extent& extent);

  /// It is drawn again only if something has changed.
  GLuint texture_for(const Look& look);

  struct Probe {
    Size pixel;  ///< In the image of the scene's full size.
    Rgb value;
  };

  /// The radiance, or the gap, that is shown at a point from (0, 0) at the top left to (1, 1).
  Probe probe(Vec2 point, const Look& look) const;

 private:
  const ImageLayer& layer_at(float x, const Look& look) const;

  DisplayTransform darkroom_;
  Program compose_;
  SelectionMask mask_;
  ImageLayer left_, right_, gaps_;
  Target composed_{GL_RGBA8};

  Size full_size_{1};
  View view_{};
  bool has_right_ = false;
  std::shared_ptr<const Reference> reference_;    ///< In `right_`.
  std::shared_ptr<const Difference> difference_;  ///< In `gaps_`.
  std::optional<Look> drawn_;                     ///< What `composed_` holds, if that is up to date.
};

}  // namespace twinray::viewer::gl
