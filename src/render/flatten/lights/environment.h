#pragma once

#include "render/flatten/shading/texture_store.h"
#include "render/sky/sky.h"
#include "scene/elements/environment.h"
#include "scene/elements/light.h"

namespace twinray {

/// Keeps what is costly about an environment, its sky and the odds of its directions, until that changes.
class EnvironmentFlattener {
 public:
  /// Takes note of the environment. Returns whether its image is another.
  bool update(const Environment& environment);

  /// For whenever the table of textures is made.
  void add_texture(TextureStore& textures);

  /// Once that has been committed.
  void flatten(FlatScene& flat);

  /// That of the sky, in the world.
  std::optional<SunLight> sun() const;

  /// Over all directions, of the image alone.
  double mean_radiance() const { return mean_texel_ * environment_.strength; }

 private:
  void make_odds(FlatScene& flat);

  Environment environment_;
  BakedSky sky_;
  SharedImage image_;
  uint32_t texture_ = kernel::none;
  bool has_odds_ = true;
  double mean_texel_ = 0;
};

}  // namespace twinray
