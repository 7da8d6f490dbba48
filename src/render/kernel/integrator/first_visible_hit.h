#pragma once

#include "render/kernel/accel/next_hit.h"
#include "render/kernel/media/medium_iterator.h"

namespace twinray::kernel {

/// Finds the first surface that a path would shade. It skips hits that fail the alpha test, and the invisible
/// boundaries of media.
template <KernelFeatures features>
TWINRAY_HD_SHARED Hit first_visible_hit(const SceneView& scene, Ray ray, AlphaTest<TimePolicyFor<features>> filter) {
  Hit hit = cast_with<Query::closest_hit, features>(scene, ray, filter);
  while (hit &&
         (material_of(scene, hit).precedence == Precedence::null_surface || passes_by_opacity(scene, ray, hit, filter)))
    hit = trace(scene, NextHitQuery<TimePolicyFor<features>>{ray, filter, hit});
  return hit;
}

}  // namespace twinray::kernel
