#pragma once

#include "scene/io/formats/pbrt/document.h"

namespace twinray::io::pbrt {

/// What a file says before WorldBegin. It starts with pbrt's defaults.
class Options {
 public:
  explicit Options(const Document& document) : document_(document) {}

  /// Returns false if the statement is not an option. The transform is the current one.
  bool read(const Statement& statement, const Affine& transform);

  const RenderSettings& settings() const { return settings_; }

  /// pbrt is left-handed. Its coordinates are kept, so its usual camera is a mirrored one.
  Camera camera() const;

  /// Whether the integrator does.
  bool draws_media() const { return draws_media_; }

  /// By which the film multiplies radiance.
  float gain() const { return sensitivity_ * shutter_time_; }

 private:
  void read_film(const Statement& film);
  void read_filter(const Statement& filter);
  void read_sampler(const Statement& sampler);
  void read_integrator(const Statement& integrator);

  /// Follows the screen window. Gives half of what that spans along the camera's `fov_axis`, before any field of view.
  double read_screen(const Statement& statement, Camera& camera) const;

  const Document& document_;
  RenderSettings settings_{.spp = 16, .max_bounces = 5, .filter = Filter::gaussian};
  std::optional<Statement> camera_;
  Affine camera_from_world_;
  float sensitivity_ = 1;
  float shutter_time_ = 1;
  bool draws_media_ = true;
};

/// Fails if there is none.
Affine inverse_of(const Affine& transform, const Place& place);

}  // namespace twinray::io::pbrt
