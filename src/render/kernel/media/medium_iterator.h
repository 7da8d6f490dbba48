#pragma once

#include "render/kernel/accel/next_hit.h"

namespace twinray::kernel {

template <typename TimePolicy>
TWINRAY_HD_SHARED bool hits_front(const SceneView& scene, Ray ray, Hit hit, TimePolicy time) {
  return dot(surface_at(scene, ray, hit, object_at(scene, scene.object_of(hit), time)).normal, ray.direction) < 0;
}

/// Whether a ray goes through a porous surface.
template <typename TimePolicy>
TWINRAY_HD_SHARED bool passes_porous(const SceneView& scene, Ray ray, Hit hit, AlphaTest<TimePolicy> alpha_test) {
  const Surface surface = surface_at(scene, ray, hit, object_at(scene, scene.object_of(hit), alpha_test.time));
  return !(random_for_hit(scene, hit, alpha_test.key) < opacity_at(scene, material_of(scene, hit), surface.point));
}

template <typename TimePolicy>
TWINRAY_HD bool passes_by_opacity(const SceneView& scene, const Ray& ray, const Hit& hit,
                                  AlphaTest<TimePolicy> alpha_test) {
  if constexpr (is_compiled(KernelFeatures::detailed_media))
    return material_of(scene, hit).is(Material::porous) && passes_porous(scene, ray, hit, alpha_test);
  return false;
}

/// Returns the first of two successive hits as it is, unless they are on two solids that touch there. It then returns
/// the hit on the face that counts, with the other's volume. That does not depend on which way the ray goes.
template <typename TimePolicy>
TWINRAY_HD_SHARED Hit joined_if_touching(const SceneView& scene, Ray ray, Hit first, Hit second, MediumStack stack,
                                         TimePolicy time) {
  if (!second || material_of(scene, second).volume == 0) return first;
  const Object& first_object = object_at(scene, scene.object_of(first), time);
  const Object& second_object = object_at(scene, scene.object_of(second), time);
  const Surface near = surface_at(scene, ray, first, first_object);
  const Surface far = surface_at(scene, ray, second, second_object);
  const float gap = abs(dot(far.position - near.position, near.normal));
  if (dot(near.normal, far.normal) > -0.99f || gap > 64 * max(near.clearance, far.clearance)) return first;

  // A face that is merely doubled can be met from outside both solids.
  const uint32_t left = volume_of(scene, dot(near.normal, ray.direction) > 0 ? first : second);
  if (!stack.contains(left)) return first;

  const auto order_of = [&](const Material& material) {
    const uint32_t priority = scene.volumes[material.volume].priority;
    return (static_cast<uint32_t>(material.precedence) << 8 | (255 - priority)) << 16 | material.volume;
  };
  const bool is_first = order_of(material_of(scene, first)) <= order_of(material_of(scene, second));
  Hit joined = is_first ? first : second;

  // A ray that leaves the boundary must clear both faces.
  const float clearances = (gap + (is_first ? far : near).clearance) / (is_first ? near : far).clearance;
  joined.touching = volume_of(scene, is_first ? second : first) |
                    static_cast<uint32_t>(clearances < 65534 ? clearances + 1 : 65535) << 16;
  return joined;
}

/// Cuts a ray into segments that each lie in one medium. They end at the surfaces that the ray passes unchanged: null
/// boundaries, and surfaces that lie inside a solid of a higher priority. It casts no ray itself. After cross(), its
/// owner has query() traced, and hands the hit to start_segment(), for as long as that returns false.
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

  /// Begins the segment that ends at this hit, or at the ray's limit if it is a miss. Returns false if it first needs
  /// the next hit too, to see whether another solid touches the one that was hit.
  TWINRAY_HD bool start_segment(const Hit& hit) {
    if (query_.takes_ties_within_shape) {
      query_.takes_ties_within_shape = false;
      end_ = joined_if_touching(scene_, query_.ray, end_, hit, stack_, query_.alpha_test.time);
      if (end_.touching != 0) query_.last = hit;
      return true;
    }
    start_ = query_.last.t;
    query_.last = end_ = hit;
    if (stack_.has_overflowed() && hit && material_of(scene_, hit).volume != 0 &&
        !hits_front(scene_, query_.ray, hit, query_.alpha_test.time))
      stack_.note_innermost(volume_of(scene_, hit));
    query_.takes_ties_within_shape = scene_.has_touching_solids && hit && material_of(scene_, hit).volume != 0;
    return !query_.takes_ties_within_shape;
  }

  TWINRAY_HD Segment segment() const {
    const uint32_t volume = stack_.current_volume(scene_.volumes);
    const Medium& medium = scene_.volumes[volume].medium;
    ShapeHits within{0, 0x1p60f};
    if (volume == 0 && (!medium.is_vacuum() || detail() != nullptr)) {
      const float scale = 1 / scene_.atmosphere.w;
      within = Sphere::intersect({(query_.ray.origin - Vec3(scene_.atmosphere)) * scale, query_.ray.direction * scale});
    }
    const float start = max(within.front, start_);
    return {medium, start, max(min(within.back, hit().t) - start, 0.0f)};
  }

  /// The grids and the emission of the present segment's medium, or null if it has none.
  TWINRAY_HD const VolumeDetail* detail() const {
    if (!is_compiled(KernelFeatures::detailed_media) || scene_.volume_details.empty()) return nullptr;
    const uint32_t volume = stack_.current_volume(scene_.volumes);
    return scene_.volumes[volume].is_detailed != 0 ? &scene_.volume_details[volume] : nullptr;
  }

  /// Passes the surface at the segment's end. Returns false, and does nothing, if the ray ends there or if that surface
  /// scatters light.
  TWINRAY_HD bool cross() {
    if (!hit()) return false;
    const Material& material = material_of(scene_, hit());
    if (material.volume == 0) return false;

    const MediumInterface boundary(scene_.volumes, stack_, volume_of(scene_, hit()),
                                   hits_front(scene_, query_.ray, hit(), query_.alpha_test.time),
                                   hit().touching_volume());
    const bool is_null =
        material.is(Material::null_if_index_matched) && scene_.volumes[material.volume].ior == boundary.outside_ior;
    if (!boundary.is_hidden && !is_null && !passes_by_opacity(scene_, query_.ray, hit(), query_.alpha_test))
      return false;
    stack_ = boundary.beyond;
    return true;
  }

  /// Passes a surface that cross() does not, into the solids of `beyond`.
  TWINRAY_HD void pass(const MediumStack& beyond) { stack_ = beyond; }

  /// Goes on along another ray.
  TWINRAY_HD void redirect(const Ray& ray) { query_ = {ray, query_.alpha_test}; }

  /// The end of the present segment.
  TWINRAY_HD const Hit& hit() const { return end_; }
  TWINRAY_HD const MediumStack& stack() const { return stack_; }

 private:
  const SceneView& scene_;
  NextHitQuery<TimePolicy> query_;
  float start_ = 0;
  Hit end_;
  MediumStack stack_;
};

}  // namespace twinray::kernel
