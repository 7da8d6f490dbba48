#pragma once

#include "render/flatten/lights/lights.h"
#include "render/kernel/lights/glass_portals.h"
#include "scene/query/glass.h"

namespace twinray {

/// Decides how light is found through a scene's glass: which glass shadow rays pass, where directions are sampled
/// towards a light behind rough glass, and whether rays must look for solids that touch.
class GlassFlattener {
 public:
  /// Takes in the scene's materials, and returns whether update() is needed for them.
  bool set_materials(const Scene& scene);

  /// Whether update() is needed once this shape has moved.
  bool depends_on(const PlacedShape& shape) const;

  /// Finds the glass. The rest of the flat scene's arrays must be up to date.
  void update(const Placements& placements, const FlatScene& flat);

  /// Writes the portals and the constants that are about glass, and adds the kernel features that they need. Any edit
  /// may change them.
  void write(const RenderSettings& settings, const LightNeeds& lights, FlatScene& flat) const;

  /// As SceneGlass::may_show_background().
  bool may_show_background(TransparentGlass kinds) const;

 private:
  bool may_show_background_ = false;
  std::vector<GlassTraits> materials_;
  GlassFinder finder_;
  SceneGlass glass_;  ///< Without its shapes.
  std::vector<kernel::GlassPortal> portals_;
};

}  // namespace twinray
