#pragma once

#include "render/kernel/film/sample_layers.h"
#include "render/kernel/integrator/lobe_kinds.h"
#include "render/kernel/integrator/stage_helpers.h"
#include "render/kernel/lights/background.h"

namespace twinray::kernel {

/// Follows what the camera sees along a path, and divides the path's light among the layers of its sample. Without
/// KernelFeatures::compositing it does nothing, and compiles to nothing.
template <KernelFeatures features>
class Compositor {
 public:
  TWINRAY_HD Compositor(const SceneView& scene, SampleId sample, Path& path, SampleLayers layers)
      : scene_(scene), sample_(sample), path_(path), layers_(layers) {}

  TWINRAY_HD bool is_active() const { return composites && has(scene_.features, KernelFeatures::compositing); }

  /// Whether the path would find the background, and not the environment, if it left the scene now.
  TWINRAY_HD bool sees_background() const {
    return composites && scene_.background.kind != BackgroundKind::merged && path_.view < PathView::scattered;
  }

  /// Whether it still would after passing through a surface.
  template <typename Context>
  TWINRAY_HD bool sees_through(const Material& material, const Context& context) const {
    constexpr float clear_up_to_alpha = 0.0101f;  // A roughness of 0.1.
    if (!sees_background() || scene_.background.glass == TransparentGlass::nothing ||
        material.is(Material::translucent))
      return false;
    return scene_.background.glass == TransparentGlass::thin ? material.is(Material::clear_wall)
                                                             : context.facets().alpha.x <= clear_up_to_alpha;
  }

  /// Records light that the path's ray has found, times the throughput.
  TWINRAY_HD void note(Rgb light, uint32_t group, bool is_environment = false) const {
    if (!has_layers() || is_zero(light)) return;
    add_to_layers(scene_, layers_, route(layers_.state->first_scattering, path_.scatterings, group, is_environment),
                  clamp_fireflies<features>(scene_, light, path_.depth()));
  }

  /// Returns what the foreground gains of light that has been noted. That of a shadow catcher is not a part of it.
  TWINRAY_HD Rgb foreground_part(Rgb light) const {
    return has_layers() && path_.view == PathView::on_catcher ? Rgb(0) : light;
  }

  TWINRAY_HD Rgb emit(Rgb light, uint32_t group) const {
    note(light, group);
    return foreground_part(light);
  }

  /// Records that the path's ray shows the background at this distance.
  TWINRAY_HD void reach_background(float distance, TimePolicyFor<features> time) const {
    if (!has_layers() || scene_.is_reference_pass) return;
    layers_.state->foreground.is_background = path_.view == PathView::direct ? 1 : 0;
    layers_.values[FilmLayers::reached] = path_.throughput;
    if (!scene_.film.layers.has_plate()) return;
    layers_.values[FilmLayers::plate] =
        path_.throughput * background_at(scene_, sample_, {path_.origin, path_.direction, distance}, path_.depth() == 0,
                                         path_.view == PathView::through_solids, time);
  }

  /// Records that it has hit a shadow catcher there. The path goes on, to find the catcher's light.
  TWINRAY_HD void reach_catcher(const Hit& hit) const {
    path_.view = PathView::on_catcher;
    if (!has_layers() || scene_.is_reference_pass) return;
    layers_.values[scene_.film.layers.caught()] = path_.throughput;
    SampleState& state = *layers_.state;
    state.has_reached_catcher = 1;
    state.origin = path_.origin;
    state.direction = path_.direction;
    state.hit = hit;
  }

  /// Whether the vertex must give the LobeShares of its directions.
  TWINRAY_HD bool needs_shares() const {
    return has_layers() && scene_.film.layers.passes.components && path_.scatterings == 0 &&
           path_.view != PathView::on_catcher;
  }

  /// Says where the light of the vertex's shadow ray belongs.
  TWINRAY_HD void route_shadow_ray(uint32_t light, const LobeShares& shares) const {
    if (!has_layers()) return;
    LobeShares first = shares;
    if (path_.scatterings > 0) first = layers_.state->first_scattering;
    layers_.state->shadow_route = route(first, path_.scatterings + 1, light_group_of(scene_, light), false);
  }

  /// Counts a scattering event. Passing glass does not count where a shadow ray could have passed it too.
  TWINRAY_HD void scatter(const LobeShares& shares) const {
    if (needs_shares()) layers_.state->first_scattering = shares;
    if (is_active() && path_.scatterings < 2) ++path_.scatterings;
  }

  TWINRAY_HD void set_view(PathView view) const {
    if (is_active() && view > path_.view) path_.view = view;
  }

  /// Takes what a bounce adds to the foreground out of its result, if the sample keeps that sum itself.
  TWINRAY_HD void take_foreground(ShadeResult& result) const {
    if (!has_layers()) return;
    if (!is_zero(result.emitted)) layers_.state->foreground.radiance += result.emitted;
    if (result.is_background) layers_.state->foreground.is_background = 1;
    result.emitted = Rgb(0);
    result.is_background = false;
  }

 private:
  static constexpr bool composites = has(features, KernelFeatures::compositing);

  TWINRAY_HD bool has_layers() const { return composites && layers_; }

  TWINRAY_HD LightRoute route(const LobeShares& shares, uint32_t scatterings, uint32_t group,
                              bool is_environment) const {
    using enum LightRoute::Target;
    const LightRoute::Target target =
        path_.view != PathView::on_catcher ? foreground : (scene_.is_reference_pass ? reference : catcher);
    return {shares, target, static_cast<uint8_t>(group), static_cast<uint8_t>(min(scatterings, 2U)), is_environment};
  }

  TWINRAY_HD_SHARED static void add_to_layers(const SceneView& scene, SampleLayers layers, LightRoute route,
                                              Rgb light) {
    layers.add(scene.film.layers, route, light);
  }

  const SceneView& scene_;
  SampleId sample_;
  Path& path_;
  SampleLayers layers_;
};

}  // namespace twinray::kernel
