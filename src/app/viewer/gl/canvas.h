#pragma once

#include "app/viewer/gl/image_layer.h"
#include "app/viewer/gl/selection_mask.h"
#include "app/viewer/live/frame.h"

namespace twinray::viewer::gl {

/// The options with which a frame is drawn.
struct DrawOptions {
  Size size;  ///< The image's size in the window.
  Display display;
  float split = 1;  ///< Where the right-hand image begins, as a fraction of the width.
  bool shows_difference = false;
  float outline_radius = 0;  ///< In pixels.
  Rgb outline_color{1};

  bool operator==(const DrawOptions&) const = default;
};

/// Draws frames into a texture for the window. In a comparison, the CPU's image is left of the GPU's, and the render is
/// left of a reference.
class Canvas {
 public:
  Canvas();

  /// Uploads a frame's images. Throws as ImageLayer::load() does.
  void load(const Frame& frame);

  /// Sets the geometry that is outlined.
  void select(const SubtreeGeometry& geometry);

  /// Returns the composed texture, which is drawn again only if something has changed.
  GLuint texture_for(const DrawOptions& draw_options);

  struct Probe {
    Size pixel;  ///< The pixel's coordinates at full resolution.
    Rgb value;
  };

  /// Reads the radiance, the pass or the error that is shown at a point from (0, 0) at the top left to (1, 1).
  Probe probe(Vec2 point, const DrawOptions& draw_options) const;

 private:
  const ImageLayer& layer_at(float x, const DrawOptions& draw_options) const;

  DisplayTransform display_transform_;
  Program compose_;
  SelectionMask mask_;
  ImageLayer left_, right_, errors_;
  RenderTarget composed_{GL_RGBA8};

  Size full_size_{1};
  View view_{};
  HostPixels pass_values_;
  bool has_right_ = false;
  std::shared_ptr<const Reference> reference_;    ///< The reference that `right_` holds.
  std::shared_ptr<const Difference> difference_;  ///< The difference that `errors_` holds.
  /// The options that `composed_` was drawn with, if it is up to date.
  std::optional<DrawOptions> drawn_;
};

}  // namespace twinray::viewer::gl
