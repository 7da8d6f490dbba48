#include "scene/query/corrections.h"

#include <algorithm>

#include "scene/query/glass.h"
#include "scene/query/placement.h"

namespace twinray {
namespace {

bool is_on_second_uvs(const std::optional<Texture>& map) { return map && map->uv_set == 1; }

void add_corrections(const Material& material, const PlacedShape& shape, Corrections& corrections) {
  const bool emits = !material.emission.is_always(Rgb(0));
  const auto* principled = std::get_if<Principled>(&material.bsdf_params);
  const auto* glass = std::get_if<Dielectric>(&material.bsdf_params);
  if (emits && material.unlit) corrections.insert(correction::unlit);
  if (emits && principled != nullptr && !principled->clearcoat.is_always(0))
    corrections.insert(correction::coated_emission);
  if (emits && glass != nullptr && !glass->thin && glass->ior == 1) corrections.insert(correction::invisible_emitter);
  if (material.bump_scales && material.bump.texture && abs(abs(shape.world_from_shape.determinant()) - 1) > 1e-4)
    corrections.insert(correction::bump_scale);

  if (material.relief_model != BumpModel::conserving) corrections.insert(correction::mitsuba_relief);
  const bool has_both =
      shape.mesh != nullptr && !(*shape.mesh)->data().tangents.empty() && !(*shape.mesh)->data().second_uvs.empty();
  if (has_both && (is_on_second_uvs(material.normal_map) ||
                   (principled != nullptr && is_on_second_uvs(principled->clearcoat_normal_map))))
    corrections.insert(correction::tangents);
}

/// Whether shadow rays find light that paths alone find never, as a point light's, or only as fireflies, as the sun's.
bool has_light_through_glass(const Scene& scene, const Placements& placements, const SceneGlass& glass) {
  const auto is_wide_sun = [](const PlacedLight& placed) {
    const auto* sun = std::get_if<SunLight>(&placed.light);
    return sun != nullptr && sun->angle >= SunLight::min_angle;
  };
  const bool has_sky =
      scene.environment.image || scene.environment.sky || std::ranges::any_of(placements.lights, is_wide_sun);
  const bool has_delta_light = !std::ranges::all_of(placements.lights, is_wide_sun);
  const DeltaLightsPass passed = scene.settings.delta_lights_pass;
  return (has_sky && (glass.has_thin_walls || glass.has_panes)) ||
         (has_delta_light && ((glass.has_thin_walls && passed != DeltaLightsPass::nothing) ||
                              (glass.has_solids && passed == DeltaLightsPass::glass)));
}

/// Whether more than eight solids that hold a medium overlap, going by their AABBs at a sample of their centres.
bool has_deep_media(const Scene& scene, const Placements& placements) {
  std::vector<Bounds> boxes;
  for (const PlacedShape& shape : placements.shapes) {
    if (shape.material && shape.is_drawn() && scene.material(*shape.material).medium) boxes.push_back(shape.bounds());
  }
  for (size_t index = 0; index < boxes.size(); index += boxes.size() / 64 + 1) {
    const Vec3 point = boxes[index].center();
    if (std::ranges::count_if(boxes, [&](const Bounds& box) { return box.overlaps({point, point}); }) > 8) return true;
  }
  return false;
}

}  // namespace

Corrections corrections_in(const Scene& scene) {
  Corrections corrections;
  const Placements placements = place(scene);
  for (const PlacedShape& shape : placements.shapes) {
    if (scene.shutter().blurs() && scene.node(shape.node).deformation) corrections.insert(correction::deformation_blur);
    if (!shape.material || !shape.visible) continue;
    scene.any_part(scene.material(*shape.material), [&](const Material& part) {
      add_corrections(part, shape, corrections);
      return false;
    });
  }
  const SceneGlass glass = GlassFinder().find(placements, glass_traits_of(scene));
  if (has_light_through_glass(scene, placements, glass)) corrections.insert(correction::glass);
  if (scene.settings.transparent && glass.may_show_background(scene.settings.transparent_glass))
    corrections.insert(correction::glass_alpha);
  if (has_deep_media(scene, placements)) corrections.insert(correction::deep_media);
  if (glass.has_touching_solids) corrections.insert(correction::touching_solids);
  if (glass.has_thin_walls && !scene.settings.thin_glass_bounces && scene.settings.max_bounces < limits::bounces)
    corrections.insert(correction::mitsuba_thin_glass);
  return corrections;
}

std::set<std::string> clipping_cameras(const Scene& scene) {
  std::optional<Bounds> reach;
  const auto clips = [&](const Camera& camera) {
    if (!camera.far_plane || camera.is_automatic()) return false;
    if (!reach) reach = bounds_of(place(scene)).padded(scene.environment.medium_radius);
    const View view = view_of(camera, 1);
    const DVec3 farthest = glm::mix(reach->lower, reach->upper, glm::greaterThan(view.forward, DVec3(0)));
    return !reach->is_empty() && glm::dot(farthest - view.position, view.forward) > *camera.far_plane;
  };
  std::set<std::string> names;
  if (clips(scene.camera)) names.emplace();
  for (const NamedCamera& view : scene.cameras) {
    if (clips(view.camera)) names.insert(view.name);
  }
  return names;
}

}  // namespace twinray
