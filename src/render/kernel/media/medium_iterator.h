#pragma once

#include "render/kernel/accel/next_hit.h"

namespace twinray::kernel {

template <typename TimePolicy>
TWINRAY_HD_SHARED bool hits_front(const SceneView& scene, Ray ray, Hit hit, TimePolicy time) {
  return dot(surface_at(scene, ray, hit, object_at(scene, scene.object_of(hit), time)).normal, ray.direction) < 0;
}

/// Cuts a ray into segments that each lie in one medium. They end at the surfaces that the ray passes unchanged: null
/// boundaries, and surfaces that lie inside a solid of a higher priority. It casts no ray itself. After cross(), its
/// owner has query() traced, and hands the hit to start_segment().
template <typename TimePolicy>
class MediumIterator {
 public:
  /// `stack` holds the solids around the ray's origin.
  TWINRAY_HD MediumIterator(const SceneView& scene, const Ray& ray, AlphaTest<TimePolicy> alpha_test,
                            const MediumStack& stack)
      : scene_(scene), query_{ray, alpha_test}, stack_(stack) {}

  /// The part of the present segment in which there is a medium, in units of the ray's direction.
  struct Segment {
    const Medium& medium;
    float start, length;
  };

  TWINRAY_HD const NextHitQuery<TimePolicy>& query() const { return query_; }

  /// Begins the segment that ends at this hit, or at the ray's limit if it is a miss.
  TWINRAY_HD void start_segment(const Hit& end) {
    start_ = query_.last.t;
    query_.last = end;
  }

  TWINRAY_HD Segment segment() const {
    const uint32_t volume = stack_.current_volume(scene_.volumes);
    const Medium& medium = scene_.volumes[volume].medium;
    ShapeHits within{0, 0x1p60f};
    if (volume == 0 && !medium.is_vacuum()) {
      const float scale = 1 / scene_.atmosphere.w;
      within = Sphere::intersect({(query_.ray.origin - Vec3(scene_.atmosphere)) * scale, query_.ray.direction * scale});
    }
    const float start = max(within.front, start_);
    return {medium, start, max(min(within.back, hit().t) - start, 0.0f)};
  }

  /// Passes the surface at the segment's end. Returns false, and does nothing, if the ray ends there or if that surface
  /// scatters light.
  TWINRAY_HD bool cross() {
    if (!hit()) return false;
    const Material& material = material_of(scene_, hit());
    if (material.volume == 0) return false;

    const MediumInterface boundary(scene_.volumes, stack_, material.volume,
                                   hits_front(scene_, query_.ray, hit(), query_.alpha_test.time));
    const bool is_null =
        material.is(Material::null_if_index_matched) && scene_.volumes[material.volume].ior == boundary.outside_ior;
    if (!boundary.is_hidden && !is_null) return false;
    stack_ = boundary.beyond;
    return true;
  }

  /// Passes a surface that cross() does not, into the solids of `beyond`.
  TWINRAY_HD void pass(const MediumStack& beyond) { stack_ = beyond; }

  /// Goes on along another ray.
  TWINRAY_HD void redirect(const Ray& ray) { query_ = {ray, query_.alpha_test}; }

  /// The end of the present segment.
  TWINRAY_HD const Hit& hit() const { return query_.last; }
  TWINRAY_HD const MediumStack& stack() const { return stack_; }

 private:
  const SceneView& scene_;
  NextHitQuery<TimePolicy> query_;
  float start_ = 0;
  MediumStack stack_;
};

}  // namespace twinray::kernel
