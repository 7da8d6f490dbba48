#pragma once

#include "render/flatten/shading/texture_store.h"
#include "scene/query/light_groups.h"

namespace twinray {

/// Flattens the background and what the nodes' roles ask of the kernels, and decides which layers the film needs.
class CompositingFlattener {
 public:
  /// Sets the background, given the environment's map. Returns whether its texture has changed.
  bool set_background(const Background& background, const SharedImage& environment_map);

  /// It must be called whenever the table of textures is rebuilt.
  void add_texture(TextureStore& textures);

  /// The arrays must have the materials. Throws InputError if there are too many light groups.
  void set_placements(const Placements& placements, const FlatArrays& arrays);

  const LightGroups& light_groups() const { return light_groups_; }

  /// Completes constants whose features and hit filters are those of the rest of the scene, and whose film has the
  /// passes that are wanted.
  void write(const RenderSettings& settings, bool has_clear_glass, kernel::SceneConstants& constants) const;

 private:
  kernel::BackgroundKind kind_for(const RenderSettings& settings, bool has_clear_glass) const;

  Background background_;
  std::weak_ptr<const TextureImage> blurred_source_;
  SharedImage image_;  ///< The photograph, or the blurred environment map.
  uint32_t texture_ = kernel::none;
  LightGroups light_groups_;
  bool has_catcher_ = false, has_holdout_ = false, hides_from_camera_ = false, hides_from_shadows_ = false;
  bool has_background_light_ = false;  ///< Whether there is a light, or a shape that is_background_light().
};

}  // namespace twinray
