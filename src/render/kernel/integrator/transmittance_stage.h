#pragma once

#include "render/kernel/integrator/stage_helpers.h"
#include "render/kernel/media/detailed_medium.h"
#include "render/kernel/media/distance_sampler.h"
#include "render/kernel/media/grid_volumes.h"
#include "render/kernel/media/medium_iterator.h"

namespace twinray::kernel {

/// The optical depth of the segment that the iterator is at.
template <typename TimePolicy>
TWINRAY_HD Rgb optical_depth_of(const MediumIterator<TimePolicy>& segments) {
  const auto [medium, start, distance] = segments.segment();
  return (medium.absorption + medium.scattering) * (distance * length(segments.query().ray.direction));
}

/// Whether a shadow ray needs the TransmittanceStage, given any one of its hits. A ray that passes panes is bent by
/// them, and so must be given its closest.
TWINRAY_HD bool needs_transmittance_stage(const SceneView& scene, uint32_t shadow_flags, const Hit& hit) {
  return (shadow_flags & ShadowRay::needs_stage) != 0 ||
         (shadow_flags != 0 && hit && may_pass(shadow_flags, material_of(scene, hit)));
}

/// Follows a shadow ray through media, null surfaces and glass, to find how much of its light arrives. Like the media
/// stages, it casts no rays itself: while it is not is_done(), the schedule traces its query() and calls take().
template <typename TimePolicy>
class TransmittanceStage {
 public:
  /// `bounce` is that of the path when it was shaded.
  TWINRAY_HD TransmittanceStage(const SceneView& scene, SampleId sample, uint32_t bounce, const ShadowRay& shadow)
      : scene_(scene),
        segments_(scene, shadow.ray(), alpha_test_for<TimePolicy>(scene, sample, bounce, true), shadow.medium_stack),
        radiance_(shadow.radiance),
        kinds_(shadow.flags),
        depth_(bounce - (shadow.flags >> ShadowRay::uncounted_shift)),
        random_bits_(segments_.query().alpha_test.key) {}

  TWINRAY_HD bool is_done() const { return is_done_; }
  TWINRAY_HD const NextHitQuery<TimePolicy>& query() const { return segments_.query(); }

  TWINRAY_HD void take(const Hit& found) {
    if (!segments_.start_segment(found)) return;
    const Hit hit = segments_.hit();
    if (has(scene_.features, KernelFeatures::media)) {
      if (segments_.detail() != nullptr) {
        pass_grids();
        is_done_ = is_zero(radiance_);
        if (is_done_) return;
      } else {
        optical_depth_ += optical_depth_of(segments_);
      }
      if (segments_.cross()) return;
    }
    if (hit && may_pass(kinds_, material_of(scene_, hit)) && pass_glass(hit)) return;
    if (hit || glass_.is_in_pane()) radiance_ = Rgb(0);
    is_done_ = true;
  }

  /// Once it is done: what the path gains.
  TWINRAY_HD Rgb radiance() const {
    return clamp_fireflies<features>(scene_, radiance_ * transmittance_of(optical_depth_), depth_ + 1);
  }

 private:
  static constexpr KernelFeatures features = KernelFeatures::all;

  TWINRAY_HD float next_random() { return Draw::to_unit(random_bits_ = mix_bits(random_bits_ + 0x9e3779b9U)); }

  TWINRAY_HD void pass_grids() {
    const auto [medium, start, distance] = segments_.segment();
    next_random();
    radiance_ *= GridVolumes<TimePolicy>::of(scene_, segments_.stack(), query().alpha_test.time)
                     .transmittance(scene_, {query().ray, start, start + distance}, random_bits_);
  }

  /// Does at a hit what a path does that is transmitted there, and returns whether any light goes on.
  TWINRAY_HD bool pass_glass(const Hit& hit) {
    const Ray ray = query().ray;
    const Object& object = object_at(scene_, scene_.object_of(hit), query().alpha_test.time);
    const Surface surface = surface_at(scene_, ray, hit, object);
    const float cosine = dot(ray.direction, surface.normal);

    // A path starts again just beyond each surface, and so misses any other in the same place.
    if (last_passed_ > 0 && (hit.t - last_passed_) * abs(cosine) < surface.clearance) return true;
    last_passed_ = hit.t;

    const Material& outermost = scene_.materials[object.material];
    const ResolvedMaterial resolved = ResolvedMaterial::of(scene_, outermost, surface.point, cosine < 0, next_random());
    const Material& material = *resolved.material;
    if (!may_pass(kinds_, material) || resolved.is(Material::bump_clipped) ||
        (cosine >= 0 && resolved.is(Material::one_sided)))
      return false;

    // A surface is a bounce if it is one for a path.
    if (!(scene_.has_free_thin_walls && material.is(Material::clear_wall))) ++crossings_;
    if ((kinds_ & glass::free_of_bounces) == 0 && depth_ + crossings_ >= scene_.max_bounces) return false;

    const MediumInterface boundary(scene_.volumes, segments_.stack(), volume_of(scene_, object, outermost), cosine < 0,
                                   hit.touching_volume());
    SpecularContext context(scene_, surface, resolved, normalize(ray.direction), boundary.outside_ior);
    context.always_enters = (kinds_ & glass::unbent_solids) != 0;
    const SpecularParts parts = context.split(material).specular;
    if (material.is(Material::clear_wall) || context.always_enters) {
      radiance_ *= parts.transmitted;
      // The ray carries a flux, which refraction keeps only because it scales radiance.
      if (!context.scales_radiance()) radiance_ *= square(cosine < 0 ? parts.eta : 1 / parts.eta);
      segments_.pass(boundary.beyond);
      return !is_zero(radiance_);
    }
    return pass_pane(surface, material, context, parts, boundary) && !is_zero(radiance_);
  }

  /// Refracts the ray into a pane or out of it, or reflects it inside. The light that is reflected to and fro would
  /// otherwise be found only by paths that hit the sun by chance, and show as fireflies.
  TWINRAY_HD bool pass_pane(const Surface& surface, const Material& material, const SpecularContext& context,
                            const SpecularParts& parts, const MediumInterface& boundary) {
    const Vec3 normal = context.frame.z();
    const auto go_on = [&](Vec3 side, Vec3 local_direction) {
      const Vec3 direction = normalize(context.frame.to_world(local_direction));
      segments_.redirect({spawn_origin(scene_, surface, side, direction), direction});
      last_passed_ = 0;
      return true;
    };

    if (glass_.stays_in_pane(material, normal)) {
      // At the far face the chance is that of this reflection and of the next, which is then certain.
      const float chance = dot(normal, glass_.pane_normal) > 0 ? min(square(mean(parts.reflected)), 0.9f) : 1;
      if (next_random() < chance) {
        radiance_ *= parts.reflected / chance;
        return go_on(context.normal, reflect(context.to_viewer));
      }
      radiance_ /= 1 - chance;
    }

    if (!glass_.refract(normal, parts.eta)) return false;
    radiance_ *= parts.transmitted / (context.scales_radiance() ? square(parts.eta) : 1);
    segments_.pass(boundary.beyond);
    return go_on(-context.normal, context.refracted(parts.eta));
  }

  const SceneView& scene_;
  MediumIterator<TimePolicy> segments_;
  Rgb radiance_;
  uint32_t kinds_;
  uint32_t depth_;  ///< The path's bounces that count towards the limit.
  uint32_t random_bits_;
  uint32_t crossings_ = 0;
  float last_passed_ = 0;  ///< The distance of the last glass that the present ray has passed.
  GlassCrossing glass_;
  Rgb optical_depth_{0};
  bool is_done_ = false;
};

}  // namespace twinray::kernel
