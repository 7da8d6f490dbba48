#include "render/flatten/glass/glass_flattener.h"

#include <algorithm>
#include <utility>

#include "render/flatten/glass/portals.h"
#include "render/kernel/bsdf/glass_crossing.h"

namespace twinray {

bool GlassFlattener::set_materials(const Scene& scene) {
  const std::vector<GlassTraits> before = std::exchange(materials_, glass_traits_of(scene));
  return before != materials_;
}

bool GlassFlattener::depends_on(const PlacedShape& shape) const {
  const GlassTraits traits = shape.material ? materials_[static_cast<size_t>(*shape.material)] : GlassTraits();
  return traits.refracts || traits.most_blur > 0;
}

void GlassFlattener::update(const Placements& placements, const FlatScene& flat) {
  glass_ = finder_.find(placements, materials_);
  may_show_background_ = glass_.may_show_background(TransparentGlass::all);
  portals_ = make_glass_portals(std::exchange(glass_.shapes, {}), flat.view());
}

bool GlassFlattener::may_show_background(TransparentGlass kinds) const {
  return kinds == TransparentGlass::all ? may_show_background_ : glass_.may_show_background(kinds);
}

void GlassFlattener::write(const RenderSettings& settings, const LightNeeds& lights, FlatScene& flat) const {
  namespace glass = kernel::glass;
  using kernel::KernelFeatures;
  kernel::SceneConstants& constants = flat.constants;

  const uint32_t walls = glass_.has_thin_walls ? glass::thin_walls : 0;
  const bool passes_solids = glass_.has_solids && settings.delta_lights_pass == DeltaLightsPass::glass;
  constants.glass_for_area_lights = walls;
  constants.glass_for_infinite_lights = walls | (glass_.has_panes && lights.has_wide_infinite_light ? glass::panes : 0);
  constants.glass_for_delta_lights = 0;
  if (lights.has_delta_light && settings.delta_lights_pass != DeltaLightsPass::nothing)
    constants.glass_for_delta_lights = walls | (passes_solids ? glass::unbent_solids : 0);
  if (constants.glass_for_delta_lights != 0) constants.glass_for_delta_lights |= glass::free_of_bounces;
  if ((constants.glass_for_infinite_lights | constants.glass_for_delta_lights) != 0)
    constants.features |= KernelFeatures::clear_glass;

  constants.has_free_thin_walls = glass_.has_thin_walls && !settings.thin_glass_bounces;
  constants.has_unscaled_refraction = !settings.refraction_scales_radiance;
  if (constants.has_free_thin_walls || constants.has_unscaled_refraction ||
      constants.bounce_limits != kernel::BounceCounts())
    constants.features |= KernelFeatures::path_history;

  std::vector<kernel::GlassPortal> portals(portals_.size());
  std::ranges::transform(portals_, portals.begin(), [&](const auto& it) { return dimmed_by_shadows(it, flat.view()); });
  flat.arrays.glass_portals.assign(portals);
  if (!portals.empty()) constants.features |= KernelFeatures::glass_portals;

  // Rays track the solids that they are in as they do for media, which has a limit on their materials.
  constants.has_touching_solids = glass_.has_touching_solids && flat.arrays.volumes.size() <= limits::solids + 1;
  if (constants.has_touching_solids) {
    constants.features |= KernelFeatures::media;
    constants.has_null_surfaces = true;
  }
}

}  // namespace twinray
