#pragma once

#include "render/kernel/integrator/compositor.h"

namespace twinray::kernel {

/// Intersects a lamp with a ray that starts at the path's last vertex, and weights its radiance by MIS.
template <KernelFeatures features>
TWINRAY_HD_SHARED LampHit weighted_lamp_hit(const SceneView& scene, uint32_t index, Ray ray, float bsdf_pdf,
                                            LightSampleHint hint, TimePolicyFor<features> time) {
  const Light& light = light_at(scene, index, time);
  LampHit hit = light.is<AreaLamp>() ? light.parameters.get<AreaLamp>().intersect(scene, ray)
                                     : light.parameters.get<SphereLamp>().intersect(scene, ray);
  if (bsdf_pdf == infinity || is_zero(hit.radiance)) return hit;
  if (casts_no_shadows<features>(scene, index)) return {};
  hit.radiance *= bsdf_mis_weight<features>(
      scene, bsdf_pdf, hit.pdf * probability_of_local_light<features>(scene, light, ray.origin, hint));
  return hit;
}

/// Adds the light of the lamps that a path's ray passes between two distances to its `emitted_on_the_way`.
/// attenuation(distance) is the factor on the throughput at a distance.
template <KernelFeatures features, typename Attenuation>
TWINRAY_HD void add_lamps(const SceneView& scene, Path& path, const Compositor<features>& compositor, float start,
                          float end, TimePolicyFor<features> time, Attenuation attenuation) {
  // Shadow rays towards local lights do not pass panes, so behind one there is nothing to weight against.
  const bool is_behind_pane = path.glass.distance == infinity;
  const float behind = is_behind_pane ? 0 : path.glass.distance;
  const Ray ray{multiply_add(path.direction, -behind, path.origin), path.direction, behind + end};
  for (uint32_t index = 0; index < scene.lamp_nodes.size();) {
    const LampNode node = scene.lamp_nodes[index];
    const bool may_be_hit = node.may_be_hit(ray);
    index = may_be_hit ? index + 1 : node.next;
    if (!may_be_hit || node.light == none) continue;
    const LightOptions options = scene.light_options[node.light];
    if (path.depth() == 0 && !options.is_camera_visible) continue;

    const LampHit hit = weighted_lamp_hit<features>(scene, node.light, ray, is_behind_pane ? infinity : path.bsdf_pdf,
                                                    path.light_hint, time);
    const float distance = fma(hit.distance, just_before_lamp, -behind);
    if (!(distance > start && distance <= end) || is_zero(hit.radiance)) continue;
    path.emitted_on_the_way += compositor.emit(path.throughput * attenuation(distance) * hit.radiance, options.group);
    if (path.depth() == 0) path.has_met_lamp = true;
  }
}

}  // namespace twinray::kernel
