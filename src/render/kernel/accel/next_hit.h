#pragma once

#include "render/kernel/accel/alpha_test.h"

// Finding a ray's hits one after another. The ray is never started again at a hit, which would lose any other surface
// in the same place: each hit is the next by distance and rank.

namespace twinray::kernel {

/// The hit filter for the hits that come after the one with this distance and rank.
template <typename TimePolicy = StaticTime>
struct HitsAfter : AlphaTest<TimePolicy> {
  float t;
  uint64_t rank;

  TWINRAY_HD bool operator()(const SceneView& scene, const Hit& hit, Contact contact) const {
    return is_later(scene, hit) && AlphaTest<TimePolicy>::operator()(scene, hit, contact);
  }

  TWINRAY_HD bool is_later(const SceneView& scene, const Hit& hit) const {
    return hit.t > t || (hit.t == t && rank_of(scene, hit) > rank);
  }

  /// Traversal skips what lies before this. It leaves room for the rounding by which a hit can lie outside its box.
  TWINRAY_HD float start() const { return t * (1 - 0x1p-12f); }
};

/// A request for the hit along a ray that comes after `last`. The stages of a path return these, and the schedule
/// traces them.
template <typename TimePolicy>
struct NextHitQuery {
  Ray ray;
  AlphaTest<TimePolicy> alpha_test;
  Hit last{.t = 0};  ///< By default there is none, and the closest hit is wanted.

  /// Whether a hit at the same distance may be on the same shape. Usually that is only the other triangle at an edge.
  bool takes_ties_within_shape = false;

  TWINRAY_HD HitsAfter<TimePolicy> filter(const SceneView& scene) const {
    return {alpha_test, last.t, (last ? rank_of(scene, last) : 0) | (takes_ties_within_shape ? 0 : ~0U)};
  }
};

template <typename TimePolicy>
TWINRAY_HD Hit trace(const SceneView& scene, const NextHitQuery<TimePolicy>& query) {
  return cast<Query::closest_hit>(scene, query.ray, query.filter(scene));
}

/// The hit filter for compositing a ray's surfaces, in place of the stochastic alpha test. It takes every later hit
/// that is not wholly transparent.
template <typename TimePolicy>
struct LayersAfter : HitsAfter<TimePolicy> {
  TWINRAY_HD bool operator()(const SceneView& scene, const Hit& hit, Contact contact) const {
    return this->is_later(scene, hit) && this->is_visible(scene, hit, contact) &&
           (!material_of(scene, hit).is(Material::cut_out) || opacity_of_hit(scene, hit, contact.coordinates) > 0);
  }
};

template <typename TimePolicy>
TWINRAY_HD Hit trace_next_layer(const SceneView& scene, const NextHitQuery<TimePolicy>& query) {
  return cast<Query::closest_hit>(scene, query.ray, LayersAfter<TimePolicy>{query.filter(scene)});
}

}  // namespace twinray::kernel
