#include "scene/query/corrections.h"

#include <algorithm>

#include "scene/query/glass.h"
#include "scene/query/placement.h"

namespace twinray {
namespace {

bool is_on_second_uvs(const Boxed<Texture>& map) { return map && map->uv_set == 1; }

/// Whether a material, or one of its fields, has something that the readers of 1.0.0 left out or approximated.
template <typename Value>
bool has_rarer_feature(const Value& value) {
  if constexpr (std::is_same_v<Value, Texture>) {
    return value.is_graph();
  } else if constexpr (std::is_same_v<Value, Medium>) {
    return value.is_detailed();
  } else if constexpr (requires { value.texture; }) {
    return has_rarer_feature(value.texture);
  } else if constexpr (is_optional<Value>) {
    return value && has_rarer_feature(*value);
  } else if constexpr (HasFields<Value>) {
    bool has = std::is_same_v<Value, Hair> || std::is_same_v<Value, Disney>;
    for_each_field(value, [&](const auto& /*field*/, const auto& member) { has = has || has_rarer_feature(member); });
    if constexpr (requires { value.coat_ior; }) has = has || value.coat_ior > 1;
    if constexpr (requires { value.random_walk; }) has = has || value.is_layered();
    if constexpr (requires { value.dispersion; }) has = has || value.dispersion > 0;
    if constexpr (requires { value.diffuse_transmission; }) has = has || !value.diffuse_transmission.is_always(0);
    if constexpr (requires { value.bsdf_params; }) {
      has = has || (value.medium && !value.encloses_solid()) ||
            std::visit([](const auto& bsdf) { return has_rarer_feature(bsdf); }, value.bsdf_params);
    }
    return has;
  } else {
    return false;
  }
}

void add_corrections(const Material& material, const PlacedShape& shape, Corrections& corrections) {
  const bool emits = !material.emission.is_always(Rgb(0));
  const auto* principled = std::get_if<Principled>(&material.bsdf_params);
  const auto* glass = std::get_if<Dielectric>(&material.bsdf_params);
  if (has_rarer_feature(material)) corrections.insert(correction::rarer_features);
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
    if (shape.mesh != nullptr && (*shape.mesh)->has_curves()) corrections.insert(correction::rarer_features);
    if (!shape.material || !shape.visible) continue;
    scene.any_part(scene.material(*shape.material), [&](const Material& part) {
      add_corrections(part, shape, corrections);
      return false;
    });
  }
  const auto shows_image = [](const PlacedLight& placed) {
    const auto* spot = std::get_if<SpotLight>(&placed.light);
    return spot != nullptr && spot->image;
  };
  if (has_rarer_feature(scene.environment.medium) || std::ranges::any_of(placements.lights, shows_image))
    corrections.insert(correction::rarer_features);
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
