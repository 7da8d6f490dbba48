#pragma once

#include "render/kernel/data/ray.h"
#include "render/kernel/film/film_view.h"

// A sample of a film that has layers. While its path is traced, it keeps a sum for each layer, in the path's own order.
// The stages that trace shadow rays know nothing of that: they add to the sample's SampleResult as always, and
// take_direct_light() moves the light from there to where shading has said that it belongs.

namespace twinray::kernel {

/// How light is divided among the components, by the first event that scattered it.
struct LobeShares {
  enum class Kind : uint32_t { reflection, transmission, volume };

  Rgb diffuse;  ///< The fraction of a reflection that is diffuse. The rest is glossy.
  Kind kind;
};

/// Says which layers some light belongs in.
struct LightRoute {
  enum class Target : uint8_t { foreground, catcher, reference };

  LobeShares shares;
  Target target;
  uint8_t group;
  uint8_t scatterings;  ///< 0 for light that the camera sees, 1 for direct light, and 2 for indirect light.
  bool is_environment;
};

/// All of it is zero before the path starts.
struct alignas(16) SampleState {
  SampleResult foreground;
  LobeShares first_scattering;
  LightRoute shadow_route;  ///< That of the last shadow ray.

  // The ray that has reached a shadow catcher, if one has, from which the reference pass starts.
  uint32_t has_reached_catcher;
  Vec3 origin, direction;
  Hit hit;
};

/// Refers to the state and the sums of one sample. It is empty if the film has no layers, and for a path that is not
/// traced for the film.
struct SampleLayers {
  SampleState* state = nullptr;
  Span<Rgb> values;

  TWINRAY_HD explicit operator bool() const { return state != nullptr; }

  /// Adds light to the layers, but not to the foreground's sum.
  TWINRAY_HD void add(const FilmLayers& layers, const LightRoute& route, Rgb light) const {
    if (is_zero(light)) return;
    if (route.target != LightRoute::Target::foreground) {
      values[route.target == LightRoute::Target::catcher ? layers.catcher_light() : layers.reference_light()] += light;
      return;
    }
    if (layers.passes.light_groups) values[layers.first_group() + route.group] += light;
    if (!layers.passes.components) return;

    using enum LightComponent;
    const auto add_to = [&](LightComponent component, Rgb part) {
      values[layers.first_component() + static_cast<uint32_t>(component)] += part;
    };
    const bool is_direct = route.scatterings == 1;
    if (route.scatterings == 0) {
      add_to(route.is_environment ? environment : emission, light);
    } else if (route.shares.kind == LobeShares::Kind::reflection) {
      add_to(is_direct ? diffuse_direct : diffuse_indirect, light * route.shares.diffuse);
      add_to(is_direct ? glossy_direct : glossy_indirect, light * (1.0f - route.shares.diffuse));
    } else if (route.shares.kind == LobeShares::Kind::transmission) {
      add_to(is_direct ? transmission_direct : transmission_indirect, light);
    } else {
      add_to(volume, light);
    }
  }

  /// Takes what the last shadow ray has left in the sample's result. It must come before anything else is added.
  TWINRAY_HD void take_direct_light(const FilmLayers& layers, SampleResult& result) const {
    const Rgb light = result.radiance;
    if (is_zero(light)) return;
    result.radiance = Rgb(0);
    if (state->shadow_route.target == LightRoute::Target::foreground) state->foreground.radiance += light;
    add(layers, state->shadow_route, light);
  }
};

/// The states and the sums of a batch's samples.
struct LayerBuffers {
  Span<SampleState> states;
  Span<Rgb> values;  ///< A sample's sums are together.

  TWINRAY_HD SampleLayers at(uint32_t slot, const FilmLayers& layers) const {
    if (states.empty()) return {};
    return {&states[slot], {&values[slot * layers.count()], layers.count()}};
  }
};

}  // namespace twinray::kernel
