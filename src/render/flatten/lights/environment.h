#pragma once

#include <list>
#include "render/flatten/shading/texture_store.h"
#include "render/flatten/storage/pool.h"
#include "render/sky/sky.h"
#include "scene/elements/environment.h"
#include "scene/elements/light.h"
#include "scene/elements/settings.h"

namespace twinray {

/// Flattens the environment light. It caches what is costly to compute: the baked sky, and the CDF from which
/// directions are importance-sampled. Call update(), add_texture() and flatten() in that order.
class EnvironmentFlattener {
 public:
  /// Maps that have been replaced keep their texels and their CDFs, as far as they fit in `spare_bytes`.
  EnvironmentFlattener(FlatArrays& arrays, uint64_t spare_bytes)
      : cdfs_(arrays.environment_cdf), spare_bytes_(spare_bytes) {}

  /// Sets the environment, and bakes its sky if that has changed. Returns whether the environment map or its CDF has
  /// changed.
  bool update(const Environment& environment, Strategy strategy);

  /// Adds the environment map to the textures. It must be called whenever the table of textures is rebuilt.
  void add_texture(TextureStore& textures);

  /// Writes the environment and its CDF into the flat scene. The textures must have been committed.
  void flatten(FlatScene& flat);

  /// The environment map or the baked sky, if there is one.
  const SharedImage& map() const { return map_.image; }

  /// The sky's sun in world space, if the environment is a sky.
  std::optional<SunLight> sun() const;

 private:
  struct StoredMap {
    SharedImage image;
    Run cdf;  ///< It is empty until it has been built.
  };

  /// Keeps the present map among the earlier ones, unless it is a sky, and makes this one present.
  void switch_to(const SharedImage& image, bool keeps_present);

  Pool<float> cdfs_;
  uint64_t spare_bytes_;
  Environment environment_;
  BakedSky sky_;
  StoredMap map_;
  std::list<StoredMap> earlier_maps_;  ///< The most recent comes first.
  uint32_t texture_ = kernel::none;
  bool compensates_ = true;
};

}  // namespace twinray
