#pragma once

#include "render/kernel/integrator/media_stages.h"
#include "render/kernel/media/phase_function.h"

namespace twinray::kernel {

/// The shading stage: one vertex of a path, from the end of its ray to the start of the next. It adds emission, does
/// next-event estimation (NEE) for one light, samples the BSDF and plays Russian roulette. It casts no rays. It returns
/// a shadow ray and leaves the next ray in the path, and the schedule traces those.
template <KernelFeatures features>
class Bounce {
 public:
  TWINRAY_HD Bounce(const SceneView& scene, SampleId sample, Path& path)
      : scene_(scene),
        sample_(sample),
        draws_({scene.seed, sample.pixel, sample.index}, path.bounce),
        time_(time_of<TimePolicy>(scene, sample)),
        path_(path) {}

  /// `hit` is the ray's closest; or, with media, the one that the MediumStage found.
  TWINRAY_HD ShadeResult shade(const Hit& hit) {
    record_ = {.event = Event::absorbed, .hit = hit};
    if (has_media && is_zero(path_.throughput)) return {.emitted = path_.emitted_on_the_way};

    result_.shadow.slot = path_.slot;
    if (has_media) result_.shadow.medium_stack = path_.medium_stack;
    if (has_media && path_.scattered_at < infinity) {
      shade_medium();
    } else if (hit) {
      shade_surface(surface_at<features>(scene_, path_.ray(), hit, object_at(scene_, scene_.object_of(hit), time_)));
    } else {
      shade_miss();
    }
    if (has_media) result_.emitted += path_.emitted_on_the_way;
    result_.emitted = clamp_fireflies<features>(scene_, result_.emitted, path_.bounce);

    record_.shadow_ray = result_.shadow.ray();
    record_.direct = result_.shadow.radiance;
    if (!needs_transmittance_stage(scene_, features)) attenuate_shadow_ray();
    if (result_.continues && path_.bounce >= scene_.roulette_after) result_.continues = survives_roulette();
    ++path_.bounce;
    return result_;
  }

  TWINRAY_HD const BounceRecord& record() const { return record_; }

 private:
  using Event = BounceRecord::Event;
  using TimePolicy = TimePolicyFor<features>;
  static constexpr bool has_media = has(features, KernelFeatures::media);
  static constexpr bool has_general_materials = has(features, KernelFeatures::general_materials);

  TWINRAY_HD void shade_miss() {
    record_.event = Event::escaped;
    if (has(features, KernelFeatures::integrator_options) && path_.bounce == 0 && scene_.has_transparent_background) {
      result_.is_background = true;
    } else {
      result_.emitted = path_.throughput * radiance_of_miss<features>(scene_, path_.direction, path_.bsdf_pdf, time_);
    }
  }

  TWINRAY_HD bool is_at_bounce_limit() {
    if (path_.bounce == scene_.max_bounces) record_.event = Event::limit;
    return path_.bounce == scene_.max_bounces;
  }

  TWINRAY_HD void shade_medium() {
    record_.hit = {.t = path_.scattered_at};
    if (is_at_bounce_limit()) return;
    const Vec3 position = multiply_add(path_.direction, path_.scattered_at, path_.origin);
    const Frame frame(path_.direction);
    const HenyeyGreenstein phase{scene_.volumes[path_.medium_stack.current_volume(scene_.volumes)].medium.anisotropy};

    const LightSample light = sample_light({position, {}});
    if (light.pdf > 0) add_direct_light(light, phase.evaluate(frame.to_local(light.direction)));
    const BsdfSample scattered = phase.sample_direction(draws_[Purpose::scatter].point, 0);
    spawn_ray(Event::scattered, scattered, {position, frame.to_world(scattered.direction)});
  }

  TWINRAY_HD void shade_surface(const Surface& surface) {
    const Material& outermost = scene_.materials[surface.object->material];
    const float mix_random = draws_[Purpose::mix].point.x;
    const bool is_in_front = dot(path_.direction, surface.normal) < 0;
    const ResolvedMaterial resolved =
        ResolvedMaterial::of<features>(scene_, outermost, surface.point, is_in_front, mix_random);
    const Material& material = *resolved.material;
    record_.material = static_cast<uint32_t>(resolved.material - scene_.materials.data());
    if (outermost.is(Material::emitting))
      result_.emitted = emission_along<features>(scene_, path_, surface, outermost, mix_random, time_);
    if (is_at_bounce_limit() || (!is_in_front && resolved.is(Material::one_sided))) return;

    const MediumInterface boundary =
        has_media ? MediumInterface(scene_.volumes, path_.medium_stack, outermost.volume, is_in_front)
                  : MediumInterface();
    const ShadingContext<features> context(scene_, surface, resolved, path_.direction, boundary.outside_ior);
    const bool transmits = material.is(Material::transmitting);

    // The BSDF is built once, and both evaluated for the light and sampled.
    const LightSample light =
        material.is(Material::specular)
            ? LightSample{}
            : sample_light({surface.offset_origin(context.normal), light_hint_of(material, context)});
    const Vec3 to_light = light.pdf > 0 ? context.frame.to_local(light.direction) : Vec3(0);
    const Draw random = draws_[Purpose::scatter];
    auto [bsdf_eval, scattered] = material.with_bsdf(context, BsdfQuery{to_light, random.point, random.unit_choice()});
    if (has(features, KernelFeatures::clipped_bump) && resolved.is(Material::bump_clipped)) {
      const Vec3 smooth = context.frame.to_local(surface.shading_normal);
      bsdf_eval.value *= bump_shadowing(smooth, {0, 0, 1}, to_light, resolved.is(Material::bump_shadowed));
      scattered.weight *= bump_shadowing(smooth, {0, 0, 1}, scattered.direction, resolved.is(Material::bump_shadowed));
    }

    // A shading normal can send a ray into the flat facet that it was meant to leave. It then starts from the curved
    // surface that the facet stands for, so that no light leaks through, none is lost, and no facet casts a shadow.
    const auto origin_for = [&](Vec3 direction, bool goes_through) {
      const Vec3 side = goes_through ? -context.normal : context.normal;
      const Vec3 start = surface.offset_origin(side);
      return dot(direction, side) > 0 ? start : start + terminator_offset(scene_, surface, side);
    };

    if (bsdf_eval.pdf > 0) {
      const bool goes_through = has_general_materials && transmits && to_light.z < 0;
      add_direct_light(light, bsdf_eval);
      result_.shadow.set_ray(moved_to(origin_for(light.direction, goes_through), light.shadow_ray));
      if (has_media && goes_through) result_.shadow.medium_stack = boundary.beyond;
    }
    if (scattered.pdf > 0) {
      const bool goes_through = transmits && scattered.direction.z < 0;
      const Vec3 direction = context.frame.to_world(scattered.direction);
      spawn_ray(goes_through ? Event::transmitted : Event::reflected, scattered,
                {origin_for(direction, goes_through), direction});
      if (has_media && goes_through) path_.medium_stack = boundary.beyond;
    }
  }

  /// Tells the light tree from which directions the surface takes light.
  TWINRAY_HD static LightSampleHint light_hint_of(const Material& material, const ShadingContext<features>& context) {
    if (material.is(Material::transmitting) || material.is(Material::coated)) return {};
    if (has(features, KernelFeatures::general_lights) && material.highlight_alpha > 0)
      return LightSampleHint::with_highlight(context.frame.z(), context.frame.to_world(reflect(context.to_viewer)),
                                             material.highlight_alpha);
    return {context.frame.z()};
  }

  /// The shadow ray from another origin to the same light.
  TWINRAY_HD static Ray moved_to(Vec3 origin, const Ray& ray) {
    return {origin, ray.limit < infinity ? ray.direction + (ray.origin - origin) : ray.direction, ray.limit};
  }

  TWINRAY_HD LightSample sample_light(const LightSampleContext& context) {
    path_.light_hint = context.light_hint;
    return sample_lights<features>(scene_, context, draws_[Purpose::light], draws_[Purpose::mix].point.y, time_);
  }

  /// Next-event estimation: sets the shadow ray, and the light that it brings if it is not blocked.
  TWINRAY_HD void add_direct_light(const LightSample& light, const BsdfEval& bsdf) {
    const float weight = light_mis_weight<features>(scene_, bsdf.pdf, light.pdf);
    result_.shadow.radiance = path_.throughput * bsdf.value * light.weight * weight;
    result_.shadow.set_ray(light.shadow_ray);
    record_.light = light.light;
    record_.light_pdf = light.pdf;
  }

  TWINRAY_HD void spawn_ray(Event event, const BsdfSample& scattered, const Ray& ray) {
    path_.origin = ray.origin;
    path_.direction = normalize(ray.direction);
    path_.throughput *= scattered.weight;
    path_.bsdf_pdf = scattered.pdf;
    path_.eta_squared *= square(scattered.eta);
    if (has(features, KernelFeatures::unlit) && scattered.pdf < infinity) path_.is_specular = 0;
    result_.continues = !is_zero(path_.throughput);
    if (result_.continues) record_.event = event;
  }

  /// Applies the transmittance and the firefly clamp to a shadow ray that lies in one medium, and so needs no hits for
  /// that.
  TWINRAY_HD void attenuate_shadow_ray() {
    ShadowRay& shadow = result_.shadow;
    if constexpr (has_media) {
      if (!result_.has_shadow_ray()) return;
      TransmittanceStage<features> unblocked(scene_, sample_, path_.bounce, shadow);
      unblocked.take({.t = shadow.limit});
      shadow.radiance = unblocked.radiance();
    } else {
      shadow.radiance = clamp_fireflies<features>(scene_, shadow.radiance, path_.bounce + 1);
    }
  }

  /// Russian roulette. Survivors are raised to a throughput of a quarter, and not of 1 as is usual: interiors then
  /// reach a given error 1.3 to 1.6 times sooner. A path that is caught between perfect mirrors must end at last, so
  /// after 256 bounces the chance of surviving bounce n is capped at 1 - 2 / n. With a lower cap, the few long paths
  /// through a dense cloud would carry too much weight to converge.
  TWINRAY_HD bool survives_roulette() {
    constexpr float least_throughput = 0.25f;
    const float max_survival = path_.bounce < 256 ? 1 : 1 - 2 / static_cast<float>(path_.bounce);
    const float chance = min(max_component(path_.throughput) * path_.eta_squared / least_throughput, max_survival);
    if (!(draws_[Purpose::roulette].point.x < chance)) return false;
    path_.throughput *= 1 / chance;
    return true;
  }

  const SceneView& scene_;
  SampleId sample_;
  BounceDraws draws_;
  TimePolicy time_;
  Path& path_;
  ShadeResult result_;
  BounceRecord record_;
};

}  // namespace twinray::kernel
