#pragma once

#include "render/kernel/lights/area_lamp.h"
#include "render/kernel/lights/area_lights.h"
#include "render/kernel/lights/environment_light.h"
#include "render/kernel/lights/point_light.h"
#include "render/kernel/lights/sphere_lamp.h"
#include "render/kernel/lights/spot_light.h"
#include "render/kernel/lights/sun_light.h"

namespace twinray::kernel {

/// The kinds of light. Each has a `name` for path traces, a constant `is_infinite`, and these functions:
///
///   features_in_use()          the kernel features that this light needs
///   sample(scene, query)       a sample of the light that reaches a point, if nothing is in the way
///   move(scene, track, time)   takes a moving light from its own space to where it is at that time
using LightKinds =
    KindList<TriangleLight, ShapeLight, PointLight, SpotLight, SunLight, EnvironmentLight, AreaLamp, SphereLamp>;

/// One of the lights that next-event estimation (NEE) chooses among.
struct alignas(16) Light {
  LightKinds::Union parameters;
  uint32_t kind;      ///< An index into LightKinds.
  float probability;  ///< Of being chosen among the local lights, where there is no light tree.
  uint32_t leaf;      ///< Its place in the light tree's order.
  uint32_t track;     ///< Its motion, or `none`. A light that moves is stored in its own space; see light_at().

  template <typename Kind>
  static Light of(const Kind& parameters) {
    Light light{.kind = LightKinds::index_of<Kind>(), .track = none};
    light.parameters.set(parameters);
    return light;
  }

  template <typename Kind>
  TWINRAY_HD bool is() const {
    return kind == LightKinds::index_of<Kind>();
  }

  TWINRAY_HD bool is_emitting_shape() const { return is<TriangleLight>() || is<ShapeLight>(); }

  TWINRAY_HD bool is_lamp_with_size() const {
    return is<AreaLamp>() || (is<SphereLamp>() && parameters.get<SphereLamp>().radius > 0);
  }

  /// The light must be an emitting shape.
  TWINRAY_HD const Emitter& emitter() const { return parameters.get<TriangleLight>().emitter; }

  /// Returns use(parameters), with the parameters as their own type.
  template <KernelFeatures compiled = KernelFeatures::all, typename Use>
  TWINRAY_HD auto visit(Use use) const {
    return LightKinds::dispatch<compiled>(kind, [&](auto tag) { return use(parameters.get<decltype(tag)>()); });
  }
};

static_assert(sizeof(Light) == 96);

TWINRAY_HD uint32_t light_group_of(const SceneView& scene, uint32_t light) {
  return light < scene.light_options.size() ? scene.light_options[light].group
                                            : scene.objects[scene.lights[light].emitter().object].light_group();
}

/// Whether a light shines through everything. Only next-event estimation and specular paths then find it.
template <KernelFeatures features>
TWINRAY_HD bool casts_no_shadows(const SceneView& scene, uint32_t light) {
  return has(features, KernelFeatures::lamps) && light < scene.light_options.size() &&
         scene.light_options[light].casts_no_shadows;
}

TWINRAY_HD_SHARED void move_light(const SceneView& scene, Light& light, MotionTime time) {
  LightKinds::dispatch(light.kind,
                       [&](auto tag) { light.parameters.get<decltype(tag)>().move(scene, light.track, time); });
}

/// A light as it is at a path's time.
TWINRAY_HD const Light& light_at(const SceneView& scene, uint32_t index, StaticTime /*time*/) {
  return scene.lights[index];
}

TWINRAY_HD Light light_at(const SceneView& scene, uint32_t index, MotionTime time) {
  Light light = scene.lights[index];
  if (light.track != none) move_light(scene, light, time);
  return light;
}

}  // namespace twinray::kernel
