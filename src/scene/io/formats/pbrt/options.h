#pragma once

#include "scene/io/formats/pbrt/document.h"

namespace twinray::io::pbrt {

/// The camera, film, sampler and other options that come before WorldBegin. They start at pbrt's defaults.
class Options {
 public:
  explicit Options(const Document& document) : document_(document) {}

  /// Reads a statement, or returns false if it is not an option. `transform` is the current transformation matrix.
  bool read(const Statement& statement, const Affine& transform);

  const RenderSettings& settings() const { return settings_; }

  /// Returns the camera. pbrt is left-handed and its coordinates are kept, so its usual camera is a mirrored one.
  Camera camera() const;

  /// Whether the file's integrator renders participating media.
  bool draws_media() const { return draws_media_; }

  /// Returns the factor by which the film multiplies radiance.
  float gain() const { return sensitivity_ * shutter_time_; }

 private:
  void read_film(const Statement& film);
  void read_filter(const Statement& filter);
  void read_sampler(const Statement& sampler);
  void read_integrator(const Statement& integrator);

  /// Applies the screen window to the camera. Returns half of the window's extent along the camera's `fov_axis`, before
  /// any field of view is applied.
  double read_screen_window(const Statement& statement, Camera& camera) const;

  const Document& document_;
  RenderSettings settings_{
      .spp = 16, .max_bounces = 5, .filter = Filter::gaussian, .delta_lights_pass = DeltaLightsPass::nothing};
  std::optional<Statement> camera_;
  Affine camera_from_world_;
  float sensitivity_ = 1;
  float shutter_time_ = 1;
  bool draws_media_ = true;
};

}  // namespace twinray::io::pbrt
