#pragma once

#include "render/flatten/shading/texture_store.h"
#include "render/sky/sky.h"
#include "scene/elements/environment.h"
#include "scene/elements/light.h"

namespace twinray {

/// Flattens the environment light. It caches what is costly to compute: the baked sky, and the CDF from which
/// directions are importance-sampled. Call update(), add_texture() and flatten() in that order.
class EnvironmentFlattener {
 public:
  /// Sets the environment, and bakes its sky if that has changed. Returns whether the environment map has changed.
  bool update(const Environment& environment, Strategy strategy);

  /// Adds the environment map to the textures. It must be called whenever the table of textures is rebuilt.
  void add_texture(TextureStore& textures);

  /// Writes the environment and its CDF into the flat scene. The textures must have been committed.
  void flatten(FlatScene& flat);

  /// The sky's sun in world space, if the environment is a sky.
  std::optional<SunLight> sun() const;

 private:
  Environment environment_;
  BakedSky sky_;
  SharedImage image_;
  uint32_t texture_ = kernel::none;
  bool is_cdf_current_ = true;
  bool compensates_ = true;
};

}  // namespace twinray
