#pragma once

#include "base/math/albedo_inversion.h"
#include "render/kernel/accel/next_hit.h"
#include "render/kernel/bsdf/material.h"
#include "render/kernel/integrator/stage_helpers.h"
#include "render/kernel/media/distance_sampler.h"
#include "render/kernel/media/medium_iterator.h"

namespace twinray::kernel {

/// The random walk of subsurface scattering, from where a path went under a surface to where it comes out. Like the
/// media stages, it casts no rays itself. It leaves the path with a ray that meets the exit from outside, or with no
/// throughput.
///
/// The distances of a whole walk are sampled for one colour channel, and weighted against the other two by MIS.
template <typename TimePolicy>
class SubsurfaceStage {
 public:
  /// `closest` is the closest hit of the path's ray.
  TWINRAY_HD SubsurfaceStage(const SceneView& scene, SampleId sample, Path& path, const Hit& closest)
      : scene_(scene),
        path_(path),
        query_{path.ray(), alpha_test_for<TimePolicy>(scene, sample, path.bounce, false)},
        random_(query_.alpha_test.key),
        extinction_(1.0f / scene.materials[path.subsurface_material].template get<Principled>().subsurface_radius),
        albedo_(each_channel(path.subsurface_color, [](float color) { return 1 - absorption_for_reflectance(color); })),
        chances_(path.throughput / sum(path.throughput)) {
    const Draw draw = BounceDraws(scene.sampler_of(sample), path.bounce)[Purpose::free_flight];
    choice_ = draw.unit_choice();
    path.emitted_on_the_way = Rgb(0);
    path.scattered_at = infinity;
    query_.ray.limit = -portable::log(1 - draw.point.x) / chosen_channel(extinction_, chances_, choice_);
    take(closest.t < query_.ray.limit ? closest : Hit());
  }

  TWINRAY_HD bool is_done() const { return is_done_; }
  TWINRAY_HD const NextHitQuery<TimePolicy>& query() const { return query_; }

  TWINRAY_HD void take(const Hit& hit) {
    query_.last = hit;
    if (!hit) return scatter();
    const Material& material = material_of(scene_, hit);
    if (!material.is(Material::subsurface)) {
      if (material.precedence < Precedence::transmitting) reflect_off(hit);
    } else if (hits_front(scene_, query_.ray, hit, query_.alpha_test.time)) {
      ++overlaps_;
    } else if (overlaps_ > 0) {
      --overlaps_;
    } else {
      fly(hit.t, Rgb(1));
      path_.throughput *= weight();
      path_.origin = multiply_add(query_.ray.direction, 2 * hit.t, query_.ray.origin);
      path_.direction = -query_.ray.direction;
      is_done_ = true;
    }
  }

  /// Once it is done: the exit.
  TWINRAY_HD const Hit& hit() const { return query_.last; }

 private:
  /// A walk that has gone on for long is deep inside, where a few long steps diffuse as many short ones do. So from
  /// this many on, the steps double in length at every interval, and each absorbs as four did.
  static constexpr uint32_t exact_steps = 256, interval = 32, most_steps = 1024;

  TWINRAY_HD Rgb weight() const {
    const float pdf = dot(densities_, chances_);
    return pdf > 0x1p-100f ? unabsorbed_ * densities_ / pdf : Rgb(0);
  }

  /// `density` is that of what ends the flight, for each channel.
  TWINRAY_HD void fly(float distance, Rgb density) {
    densities_ *= density * transmittance_of(extinction_ * distance);
    densities_ *= 1 / max(max_component(densities_), 0x1p-100f);
  }

  TWINRAY_HD void scatter() {
    const Ray& ray = query_.ray;
    fly(ray.limit, extinction_);
    const float height = random_.next();
    go_on(albedo_, multiply_add(ray.direction, ray.limit, ray.origin), Cone{2}.sample({height, random_.next()}));
  }

  /// An opaque surface within the solid, such as the table under a candle, reflects as if it were matte.
  TWINRAY_HD void reflect_off(const Hit& hit) {
    const Object& object = object_at(scene_, scene_.object_of(hit), query_.alpha_test.time);
    const Surface surface = surface_at(scene_, query_.ray, hit, object);
    const bool is_in_front = dot(query_.ray.direction, surface.normal) < 0;
    const Vec3 side = is_in_front ? surface.normal : -surface.normal;
    const ResolvedMaterial resolved =
        ResolvedMaterial::of(scene_, scene_.materials[object.material], surface.point, is_in_front, random_.next());
    fly(hit.t, Rgb(1));
    const float height = random_.next();
    go_on(albedo_at(scene_, *resolved.material, surface.point), surface.offset_origin(side),
          Frame(side).to_world(sample_cosine_hemisphere({height, random_.next()})));
  }

  TWINRAY_HD void go_on(Rgb albedo, Vec3 origin, Vec3 direction) {
    unabsorbed_ *= albedo;
    unabsorbed_ *= random_.roulette(max_component(weight()), 0.125f);
    if (++steps_ == most_steps || is_zero(unabsorbed_)) {
      path_.throughput = Rgb(0);
      is_done_ = true;
      return;
    }
    if (steps_ >= exact_steps && steps_ % interval == 0) {
      extinction_ *= 0.5f;
      albedo_ = (albedo_ * albedo_) * (albedo_ * albedo_);
    }
    const float flight = random_.next_exponential() / chosen_channel(extinction_, chances_, choice_);
    query_ = {{origin, direction, flight}, query_.alpha_test};
  }

  const SceneView& scene_;
  Path& path_;
  NextHitQuery<TimePolicy> query_;
  RandomStream random_;
  Rgb extinction_, albedo_;
  Rgb chances_;
  float choice_ = 0;

  Rgb densities_{1};  ///< In proportion to the pdf of the walk so far, for each channel.
  Rgb unabsorbed_{1};
  uint32_t steps_ = 0;
  uint32_t overlaps_ = 0;  ///< How many more such solids the walk has entered than it has left.
  bool is_done_ = false;
};

}  // namespace twinray::kernel
