#pragma once

#include "render/kernel/integrator/path_state.h"
#include "render/kernel/lights/light_sampler.h"
#include "render/kernel/media/medium_iterator.h"

namespace twinray::kernel {

/// One step of a path: from the end of its ray to the start of the next.
template <Detail detail>
class Bounce {
 public:
  TWINRAY_HD Bounce(const SceneView& scene, SampleId sample, Path& path)
      : scene_(scene),
        sample_(sample),
        draws_({scene.seed, sample.pixel, sample.index}, path.bounce),
        time_(TimePolicy::of({scene.seed, sample.pixel, sample.index})),
        path_(path) {}

  /// `hit` is the ray's closest.
  TWINRAY_HD Shading shade(Hit hit) {
    MediumSample flight;
    if constexpr (has_media) flight = fly_through_media(hit);
    record_ = {.event = Event::absorbed, .hit = hit};
    const Rgb on_the_way = shading_.emitted;
    if (has_media && is_zero(path_.throughput)) return shading_;
    shading_.emitted = Rgb(0);

    if (has_media && flight.scattered_at < infinity) {
      shade_medium(flight);
    } else if (hit) {
      shade_surface(surface_at(scene_, path_.ray, hit, object_at(scene_, scene_.object_of(hit), time_)));
    } else {
      shade_miss();
    }

    if (has_media) shading_.emitted += on_the_way;
    if (rich && path_.bounce >= 2) shading_.emitted = clamped(shading_.emitted);
    record_.shadow_ray = shading_.shadow_ray;
    record_.direct = shading_.direct;
    if (has_media && shading_.has_shadow_ray()) apply_transmittance();
    if (rich && path_.bounce >= 1) shading_.direct = clamped(shading_.direct);
    if (shading_.continues && path_.bounce >= scene_.roulette_after) shading_.continues = survives_roulette();
    ++path_.bounce;
    return shading_;
  }

  TWINRAY_HD const BounceRecord& bounce_record() const { return record_; }

 private:
  using Event = BounceRecord::Event;
  using TimePolicy = TimePolicyFor<detail>;

  static constexpr bool rich = detail >= Detail::rich;
  static constexpr bool has_media = detail >= Detail::media;

  TWINRAY_HD AlphaTest<TimePolicy> cut_outs(bool of_shadow_ray) const {
    return {key_of_ray(scene_, sample_, path_.bounce, of_shadow_ray), time_};
  }

  /// A camera's ray starts on the near plane, and on its way there may have entered or left solids.
  TWINRAY_HD void pass_near_plane() {
    const float distance = camera_at(scene_, time_).distance_to_near_plane(path_.ray);
    const Ray skipped{multiply_add(path_.ray.direction, -distance, path_.ray.origin), path_.ray.direction, distance};
    for (Hit hit{.t = 0}; (hit = next_hit(scene_, skipped, AlphaTest<TimePolicy>{0, time_}, hit));) {
      if (const uint32_t volume = scene_.material_of(hit).volume; volume != 0)
        path_.medium_stack = path_.medium_stack.crossed(volume, meets_front(scene_, skipped, hit, time_));
    }
  }

  /// What a surface's emission adds to a path whose ray meets it.
  TWINRAY_HD static Rgb emitted_by(const SceneView& scene, const Path& path, const Surface& surface,
                                   const Material& whole, float for_mix, TimePolicy time) {
    const float cosine = -dot(path.ray.direction, surface.normal);
    if (!(cosine > 0 || (rich && whole.is(Material::emitting_both_sides)))) return Rgb(0);
    const Rgb emission = rich ? emission_at(scene, surface.spot, cosine, for_mix) : whole.emission.value;
    if (rich && whole.is(Material::unlit)) return path.is_specular ? path.throughput * emission : Rgb(0);
    const float light_pdf = pdf_of_emitter<rich>(scene, path.ray, path.light_hint, surface, time);
    return path.throughput * emission * bsdf_mis_weight<rich>(scene, path.bsdf_pdf, light_pdf);
  }

  /// The same for an invisible surface, which few scenes have.
  TWINRAY_HD_SHARED static Rgb emission_in_passing(const SceneView& scene, Path path, Hit hit, float for_mix,
                                                   TimePolicy time) {
    const Object& object = object_at(scene, scene.object_of(hit), time);
    return emitted_by(scene, path, surface_at(scene, path.ray, hit, object), scene.material_of(hit), for_mix, time);
  }

  TWINRAY_HD MediumSample fly_through_media(Hit& hit) {
    if (path_.bounce == 0 && scene_.camera.near_plane > 0) pass_near_plane();
    MediumIterator<TimePolicy> segments(scene_, path_.ray, cut_outs(false), hit, path_.medium_stack);
    const MediumSample flight =
        fly(segments, path_.throughput, draws_[Purpose::flight], [&](const Hit& crossed, auto weight) {
          if (!scene_.material_of(crossed).is(Material::emitting)) return;
          shading_.emitted +=
              weight() * emission_in_passing(scene_, path_, crossed, draws_[Purpose::mix].point.x, time_);
        });
    hit = segments.hit();
    path_.throughput *= flight.weight;
    path_.medium_stack = around_shadow_ray_ = segments.medium_stack();
    shading_.casts = segments.casts();
    return flight;
  }

  TWINRAY_HD void shade_miss() {
    record_.event = Event::escaped;
    if (rich && path_.bounce == 0 && scene_.has_transparent_background) {
      shading_.is_background = true;
    } else {
      shading_.emitted = path_.throughput * radiance_of_miss<rich>(scene_, path_.ray.direction, path_.bsdf_pdf, time_);
    }
  }

  TWINRAY_HD bool is_at_limit() {
    if (path_.bounce == scene_.max_bounces) record_.event = Event::limit;
    return path_.bounce == scene_.max_bounces;
  }

  TWINRAY_HD void shade_medium(const MediumSample& flight) {
    record_.hit = {.t = flight.scattered_at};
    if (is_at_limit()) return;
    const Vec3 position = multiply_add(path_.ray.direction, flight.scattered_at, path_.ray.origin);
    const Frame frame(path_.ray.direction);
    const HenyeyGreenstein phase{flight.anisotropy};
    const LightSample light = choose_light({position, {}});
    if (light.pdf > 0) add_light(light, phase.evaluate(frame.to_local(light.direction)));
    const BsdfSample scattered = phase.sample_direction(draws_[Purpose::scatter].point, 0);
    spawn_ray(Event::scattered, scattered, {position, frame.to_world(scattered.direction)});
  }

  TWINRAY_HD void shade_surface(const Surface& surface) {
    const Material& whole = scene_.materials[surface.object->material];
    const float for_mix = draws_[Purpose::mix].point.x;
    const bool is_in_front = dot(path_.ray.direction, surface.normal) < 0;
    const Part part = Part::of<rich>(scene_, whole, surface.spot, is_in_front, for_mix);
    const Material& material = *part.material;
    record_.material = static_cast<uint32_t>(part.material - scene_.materials.data());
    if (whole.is(Material::emitting)) shading_.emitted = emitted_by(scene_, path_, surface, whole, for_mix, time_);
    if (is_at_limit() || (!is_in_front && part.is(Material::one_sided))) return;

    const MediumInterface threshold =
        has_media ? MediumInterface(scene_.volumes, path_.medium_stack, whole.volume, is_in_front) : MediumInterface();
    const ShadingContext<rich> context(scene_, surface, part, path_.ray.direction, threshold.outside_ior);
    const bool transmits = material.is(Material::transmitting);
    const LightSample light = material.is(Material::specular)
                                  ? LightSample{}
                                  : choose_light({surface.departure(context.normal), light_hint_of(material, context)});

    const Vec3 to_light = light.pdf > 0 ? context.frame.to_local(light.direction) : Vec3(0);
    const Draw random = draws_[Purpose::scatter];
    auto [lit, scattered] = material.with_bsdf(context, BsdfQuery{to_light, random.point, random.unit_choice()});
    if (rich && part.is(Material::relief_clipped)) {
      const Vec3 smooth = context.frame.to_local(surface.shading_normal);
      lit.value *= relief_share(smooth, {0, 0, 1}, to_light, part.is(Material::relief_shadowed));
      scattered.weight *= relief_share(smooth, {0, 0, 1}, scattered.direction, part.is(Material::relief_shadowed));
    }

    // A shading normal can send a ray into the flat facet that it was meant to leave. It then starts from the curved
    // surface that the facet stands for, so that no light leaks through, none is lost, and no facet casts a shadow.
    const auto departure = [&](Vec3 direction, bool goes_through) {
      const Vec3 side = goes_through ? -context.normal : context.normal;
      const Vec3 start = surface.departure(side);
      return dot(direction, side) > 0 ? start : start + bulge_at(scene_, surface, side);
    };
    if (lit.pdf > 0) {
      const bool goes_through = rich && transmits && to_light.z < 0;
      add_light(light, lit);
      shading_.shadow_ray = moved_to(departure(light.direction, goes_through), light.shadow_ray);
      if (has_media && goes_through) around_shadow_ray_ = threshold.beyond;
    }
    if (scattered.pdf > 0) {
      const bool goes_through = transmits && scattered.direction.z < 0;
      const Vec3 direction = context.frame.to_world(scattered.direction);
      spawn_ray(goes_through ? Event::transmitted : Event::reflected, scattered,
                {departure(direction, goes_through), direction});
      if (has_media && goes_through) path_.medium_stack = threshold.beyond;
    }
  }

  TWINRAY_HD static LightSampleHint light_hint_of(const Material& material, const ShadingContext<rich>& context) {
    if (material.is(Material::transmitting) || material.is(Material::coated)) return {};
    if (rich && material.highlight_alpha > 0)
      return LightSampleHint::with_highlight(context.frame.z(), context.frame.to_world(reflect(context.to_viewer)),
                                             material.highlight_alpha);
    return {context.frame.z()};
  }

  /// The shadow ray from another origin to the same light.
  TWINRAY_HD static Ray moved_to(Vec3 origin, const Ray& ray) {
    return {origin, ray.limit < infinity ? ray.direction + (ray.origin - origin) : ray.direction, ray.limit};
  }

  TWINRAY_HD LightSample choose_light(const LightSampleContext& receiver) {
    path_.light_hint = receiver.light_hint;
    return sample_lights<rich>(scene_, receiver, draws_[Purpose::light], draws_[Purpose::mix].point.y, time_);
  }

  TWINRAY_HD void add_light(const LightSample& light, const BsdfEval& scattering) {
    const float weight = light_mis_weight<rich>(scene_, scattering.pdf, light.pdf);
    shading_.direct = path_.throughput * scattering.value * light.weight * weight;
    shading_.shadow_ray = light.shadow_ray;
    record_.light = light.light;
    record_.light_pdf = light.pdf;
  }

  TWINRAY_HD void spawn_ray(Event event, const BsdfSample& scattered, const Ray& ray) {
    path_.ray = {ray.origin, normalize(ray.direction)};
    path_.throughput *= scattered.weight;
    path_.bsdf_pdf = scattered.pdf;
    path_.eta_squared *= square(scattered.eta);
    if (rich && scattered.pdf < infinity) path_.is_specular = false;
    shading_.continues = !is_zero(path_.throughput);
    if (shading_.continues) record_.event = event;
  }

  /// Where any surface would block the ray, it lies in one medium and is tested as usual. Otherwise it is followed
  /// here, and what is left to test has no length.
  TWINRAY_HD void apply_transmittance() {
    Ray& ray = shading_.shadow_ray;
    const AlphaTest<TimePolicy> filter = cut_outs(true);
    const Hit first = scene_.has_unseen_surfaces ? next_hit(scene_, ray, filter, {.t = 0}) : Hit{.t = ray.limit};
    MediumIterator<TimePolicy> segments(scene_, ray, filter, first, around_shadow_ray_);
    shading_.direct *= transmittance_along(segments, length(ray.direction));
    if (!scene_.has_unseen_surfaces) return;
    shading_.casts += segments.casts() + (shading_.has_shadow_ray() ? 0 : 1);
    ray.limit = 0;
  }

  TWINRAY_HD Rgb clamped(Rgb radiance) const {
    const float largest = max_component(radiance);
    return largest > scene_.firefly_clamp ? radiance * (scene_.firefly_clamp / largest) : radiance;
  }

  /// Survivors are raised to a throughput of a quarter, and not of 1 as is usual: interiors then reach a given
  /// error 1.3 to 1.6 times sooner. A path that is caught between perfect mirrors must end at last, but its chance of
  /// lasting falls only as the square of its length: any faster, and the few long paths through a dense cloud would
  /// carry too much to converge.
  TWINRAY_HD bool survives_roulette() {
    constexpr float least_throughput = 0.25f;
    const float most = path_.bounce < 256 ? 1 : 1 - 2 / static_cast<float>(path_.bounce);
    const float chance = min(max_component(path_.throughput) * path_.eta_squared / least_throughput, most);
    if (!(draws_[Purpose::roulette].point.x < chance)) return false;
    path_.throughput *= 1 / chance;
    return true;
  }

  const SceneView& scene_;
  SampleId sample_;
  BounceDraws draws_;
  TimePolicy time_;
  Path& path_;
  Shading shading_;
  MediumStack around_shadow_ray_;
  BounceRecord record_;
};

}  // namespace twinray::kernel
