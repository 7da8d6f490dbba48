#pragma once

#include "render/kernel/integrator/lamp_hits.h"
#include "render/kernel/media/distance_sampler.h"
#include "render/kernel/media/grid_volumes.h"
#include "render/kernel/media/medium_iterator.h"

// The stages that follow a path's ray through media and null surfaces. Each may need any number of hits along its ray,
// but casts none itself. While one is not is_done(), the schedule traces its query(), and hands the hit to take().

namespace twinray::kernel {

/// A camera ray starts on the near plane. This stage updates its medium stack for the solids that it has entered or
/// left on the way there.
template <typename TimePolicy>
class NearPlaneStage {
 public:
  TWINRAY_HD NearPlaneStage(const SceneView& scene, Path& path, TimePolicy time) : scene_(scene), path_(path) {
    const float distance = distance_to_near_plane(camera_at(scene, time), path.direction);
    query_ = {{multiply_add(path.direction, -distance, path.origin), path.direction, distance}, {0, time}};
  }

  TWINRAY_HD static bool is_needed(const SceneView& scene, const Path& path) {
    return path.bounce == 0 && scene.camera.near_plane > 0 && has(scene.features, KernelFeatures::media);
  }

  TWINRAY_HD bool is_done() const { return is_done_; }
  TWINRAY_HD const NextHitQuery<TimePolicy>& query() const { return query_; }

  TWINRAY_HD void take(const Hit& hit) {
    is_done_ = !hit;
    query_.last = hit;
    if (const uint32_t volume = hit ? volume_of(scene_, hit) : 0; volume != 0)
      path_.medium_stack =
          path_.medium_stack.crossed(volume, hits_front(scene_, query_.ray, hit, query_.alpha_test.time));
  }

 private:
  const SceneView& scene_;
  Path& path_;
  NextHitQuery<TimePolicy> query_{};
  bool is_done_ = false;
};

/// Follows a path's ray until a medium scatters it or it reaches a surface that does. It leaves the result in the
/// path's throughput, medium stack and MediumSample.
template <KernelFeatures features>
class MediumStage {
 public:
  using TimePolicy = TimePolicyFor<features>;

  /// `closest` is the ray's closest hit.
  TWINRAY_HD MediumStage(const SceneView& scene, SampleId sample, Path& path, const Hit& closest, SampleLayers layers)
      : scene_(scene),
        path_(path),
        compositor_(scene, sample, path, layers),
        draws_(scene.sampler_of(sample), path.bounce),
        segments_(scene,
                  ray_to_trace(scene, path.origin, path.direction, path.bounce, time_of<TimePolicy>(scene, sample)),
                  alpha_test_for<TimePolicy>(scene, sample, path.bounce, false), path.medium_stack),
        distances_(path.throughput, draws_[Purpose::free_flight]) {
    path.emitted_on_the_way = Rgb(0);
    take(closest);
  }

  TWINRAY_HD bool is_done() const { return is_done_; }
  TWINRAY_HD const NextHitQuery<TimePolicy>& query() const { return segments_.query(); }

  TWINRAY_HD void take(const Hit& found) {
    if (!segments_.start_segment(found)) return;
    const auto [medium, start, length] = segments_.segment();
    const VolumeDetail* detail = is_compiled(KernelFeatures::detailed_media, features) ? segments_.detail() : nullptr;
    if constexpr (has(features, KernelFeatures::lamps)) add_lamps_in(medium, detail, start, length);
    is_done_ = (detail != nullptr ? add_detailed(medium, *detail, start, length)
                                  : distances_.add_segment(medium, start, length)) ||
               !segments_.cross();
    if (is_done_) {
      path_.throughput *= distances_.weight();
      path_.medium_stack = segments_.stack();
      path_.scattered_at = distances_.distance();
    } else if (material_of(scene_, hit()).is(Material::emitting)) {
      const Rgb emission =
          emission_of_null_surface(scene_, path_, hit(), draws_[Purpose::mix].point.x, query().alpha_test.time);
      path_.emitted_on_the_way +=
          compositor_.emit(distances_.weight() * emission, scene_.objects[scene_.object_of(hit())].light_group());
    }
  }

  /// Once it is done: the hit for shading.
  TWINRAY_HD const Hit& hit() const { return segments_.hit(); }

 private:
  TWINRAY_HD uint32_t next_key() { return mix_bits(query().alpha_test.key + 0x632be5abU * ++keys_); }

  /// Adds a segment's emission, and samples a distance in it. Returns whether the ray ends there.
  TWINRAY_HD bool add_detailed(const Medium& medium, const VolumeDetail& detail, float start, float length) {
    if (const GridVolumes<TimePolicy> grids = grid_volumes(); grids.overlapping != 0)
      return add_overlap(grids, detail.light_group, start, length);
    const MediumSpan span{in_grid_space(scene_, detail, query().ray, query().alpha_test.time), start, start + length};
    const float first_random = keys_ == 0 ? draws_[Purpose::free_flight].point.y : Draw::to_unit(next_key());
    if (!is_zero(detail.emission)) {
      const Rgb emission = emission_through(scene_, detail, medium.absorption + medium.scattering, span, next_key());
      path_.emitted_on_the_way +=
          compositor_.emit(path_.throughput * distances_.weight() * emission, detail.light_group);
    }
    const RandomStream random(next_key());
    const bool ends = detail.density ? distances_.add_grid(scene_, detail.density, medium, span, first_random, random)
                                     : distances_.add_segment(medium, start, length);
    if (detail.albedo && distances_.distance() < infinity) {
      const Vec3 position = multiply_add(span.ray.direction, distances_.distance(), span.ray.origin);
      path_.throughput *= min(value_in_grid(scene_, detail.albedo, position), Rgb(1));
    }
    return ends;
  }

  TWINRAY_HD GridVolumes<TimePolicy> grid_volumes() const {
    return GridVolumes<TimePolicy>::of(scene_, segments_.stack(), query().alpha_test.time);
  }

  /// The same where grids overlap. Emission is gathered at the tentative collisions, so there are always a few. Their
  /// number also has a limit, past which the media are thinned.
  TWINRAY_HD bool add_overlap(const GridVolumes<TimePolicy>& grids, uint32_t light_group, float start, float length) {
    if (!(length > 1e-20f)) return false;
    const float bound = max(grids.majorant(scene_), 8 / length);
    Rgb emission(0);
    const bool ends =
        distances_.add_varying(start, length, min(bound, 4096 / length), RandomStream(next_key()), [&](float distance) {
          const auto [medium, emitted] =
              grids.sum_at(scene_, multiply_add(query().ray.direction, distance, query().ray.origin));
          if (!is_zero(emitted)) emission += distances_.weight() * emitted / bound;
          return Medium{medium.absorption / bound, medium.scattering / bound, 0};
        });
    path_.emitted_on_the_way += compositor_.emit(path_.throughput * emission, light_group);
    return ends;
  }

  /// Adds the lamps in the present segment, under their transmittance. `start` and `length` are those of its medium.
  TWINRAY_HD void add_lamps_in(const Medium& medium, const VolumeDetail* detail, float start, float length) {
    add_lamps<features>(scene_, path_, compositor_, passed_, hit().t, query().alpha_test.time, [&](float distance) {
      const float depth = clamp(distance - start, 0.0f, length);
      const Rgb extinction = medium.absorption + medium.scattering;
      if (detail == nullptr) return distances_.weight() * transmittance_of(extinction * depth);
      return distances_.weight() *
             grid_volumes().transmittance(scene_, {query().ray, start, start + depth}, next_key());
    });
    passed_ = hit().t;
  }

  /// Few scenes have one, so it is not inlined.
  TWINRAY_HD_SHARED static Rgb emission_of_null_surface(const SceneView& scene, Path path, Hit hit, float mix_random,
                                                        TimePolicy time) {
    const Object& object = object_at(scene, scene.object_of(hit), time);
    return emission_along<features>(scene, path, surface_at(scene, path.ray(), hit, object), material_of(scene, hit),
                                    mix_random, time);
  }

  const SceneView& scene_;
  Path& path_;
  Compositor<features> compositor_;
  BounceDraws draws_;
  MediumIterator<TimePolicy> segments_;
  DistanceSampler distances_;
  uint32_t keys_ = 0;  ///< How many keys next_key() has made.
  float passed_ = 0;   ///< Where the last segment ended.
  bool is_done_ = false;
};

}  // namespace twinray::kernel
