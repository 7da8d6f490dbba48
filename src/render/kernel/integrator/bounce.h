#pragma once

#include "render/kernel/integrator/media_stages.h"
#include "render/kernel/integrator/next_event.h"
#include "render/kernel/integrator/roulette.h"
#include "render/kernel/integrator/transmittance_stage.h"
#include "render/kernel/lights/glass_portals.h"
#include "render/kernel/media/phase_function.h"
#include "render/kernel/sampling/wavelength.h"

namespace twinray::kernel {

/// The shading stage: one vertex of a path, from the end of its ray to the start of the next. It adds emission, does
/// next-event estimation (NEE) for one light, samples the BSDF and plays Russian roulette. It casts no rays. It returns
/// a shadow ray and leaves the next ray in the path, and the schedule traces those.
///
/// A schedule that computes the random numbers of many paths at once passes them as its own type of `Draws`.
template <KernelFeatures features, typename Draws = BounceDraws>
class Bounce {
 public:
  /// `arguments` are those of the constructor of Draws, after the sampler and the bounce.
  template <typename... Arguments>
  TWINRAY_HD Bounce(const SceneView& scene, SampleId sample, Path& path, SampleLayers layers,
                    const Arguments&... arguments)
      : scene_(scene),
        sample_(sample),
        draws_(scene.sampler_of(sample), path.bounce, arguments...),
        time_(time_of<TimePolicy>(scene, sample)),
        path_(path),
        compositor_(scene, sample, path, layers),
        depth_(has_history ? path.depth() : path.bounce) {}

  /// `hit` is the ray's closest; or, with media, the one that the MediumStage found.
  /// A schedule may pass the surface_at() that hit, if it has computed that ahead.
  template <std::same_as<Surface>... Known>
  TWINRAY_HD ShadeResult shade(const Hit& hit, const Known&... surface) {
    record_ = {.event = Event::absorbed, .hit = hit};
    if constexpr (has_lamps && !has_media) {
      path_.emitted_on_the_way = Rgb(0);
      add_lamps<features>(scene_, path_, compositor_, 0, hit.t, time_, [](float /*distance*/) { return Rgb(1); });
    }
    if ((has_media && is_zero(path_.throughput)) || (has_lamps && path_.has_met_lamp)) {
      if (has_media && path_.scattered_at < infinity) record_.hit = {.t = path_.scattered_at};
      result_.emitted = path_.emitted_on_the_way;
      compositor_.take_foreground(result_);
      return result_;
    }

    result_.shadow.slot = path_.slot;
    if (has_media) result_.shadow.medium_stack = path_.medium_stack;
    if (has_media && path_.scattered_at < infinity) {
      shade_medium();
    } else if (hit) {
      if constexpr (sizeof...(surface) > 0) {
        shade_surface(surface...);
      } else {
        shade_surface(surface_at<features>(scene_, path_.ray(), hit, object_at(scene_, scene_.object_of(hit), time_)));
      }
    } else {
      shade_miss();
    }
    if (has_media || has_lamps) result_.emitted += path_.emitted_on_the_way;
    result_.emitted = clamp_fireflies<features>(scene_, result_.emitted, depth_);
    compositor_.take_foreground(result_);

    record_.shadow_ray = result_.shadow.ray();
    record_.direct = result_.shadow.radiance;
    record_.training.has_shadow_ray = result_.has_shadow_ray() ? 1 : 0;
    finish_shadow_ray<features>(scene_, result_.shadow, depth_ + 1);
    if (result_.continues) {
      record_.training.survival = roulette_.play(scene_, path_, depth_, draws_);
      result_.continues = record_.training.survival > 0;
    }
    ++path_.bounce;
    return result_;
  }

  /// Without media, what shade() has returned. Reading it here spares the CPU a copy.
  TWINRAY_HD const ShadeResult& result() const { return result_; }
  TWINRAY_HD const BounceRecord& record() const { return record_; }

 private:
  using Event = BounceRecord::Event;
  using TimePolicy = TimePolicyFor<features>;
  static constexpr bool has_media = has(features, KernelFeatures::media);
  static constexpr bool has_general_materials = has(features, KernelFeatures::general_materials);
  static constexpr bool has_history = has(features, KernelFeatures::path_history);
  static constexpr bool has_portals = has(features, KernelFeatures::glass_portals);
  static constexpr bool has_glass = has(features, KernelFeatures::clear_glass);
  static constexpr bool has_guiding = has(features, KernelFeatures::guiding);
  static constexpr bool has_compositing = has(features, KernelFeatures::compositing);
  static constexpr bool has_lamps = has(features, KernelFeatures::lamps);
  static constexpr bool has_subsurface = has(features, KernelFeatures::subsurface);
  static constexpr bool has_dispersion = has(features, KernelFeatures::dispersion);

  /// What is known of a hit on a surface before anything is sampled there.
  struct SurfaceVertex {
    const Surface& surface;
    const ResolvedMaterial& resolved;
    const ShadingContext<features>& context;
    const MediumInterface& boundary;

    /// Whether a direction in the shading frame leads to the other side of the surface.
    TWINRAY_HD bool goes_through(Vec3 direction) const {
      return resolved.material->is(Material::transmitting) && direction.z < 0;
    }
  };

  TWINRAY_HD void shade_miss() {
    record_.event = Event::escaped;
    if (compositor_.sees_background()) return compositor_.reach_background(infinity, time_);
    if (has(features, KernelFeatures::integrator_options) && path_.bounce == 0 && scene_.has_transparent_background) {
      result_.is_background = true;
      return;
    }
    const float pdf = has_glass && path_.glass.is_in_pane() ? infinity : path_.bsdf_pdf;
    const auto note = [&](Rgb part, uint32_t sun) {
      compositor_.note(path_.throughput * part, sun == none ? environment_group : light_group_of(scene_, sun), true);
    };
    const Rgb radiance =
        radiance_of_miss<features>(scene_, path_.direction, depth_ == 0, pdf, path_.light_hint, time_, note);
    result_.emitted = compositor_.foreground_part(path_.throughput * radiance);
  }

  TWINRAY_HD bool seeks_only_light() const { return has_compositing && path_.seeks_only_light; }

  TWINRAY_HD bool is_at_bounce_limit() {
    const bool is_at_limit = depth_ == scene_.max_bounces || (has_history && path_.bounces_by_kind.is_at_limit());
    if (is_at_limit) record_.event = Event::limit;
    return is_at_limit;
  }

  /// At any limit, a path still passes a wall that is no bounce. At that of one kind of bounce, it also passes the
  /// glass that its last shadow ray would, since MIS shares the light behind it between the two.
  TWINRAY_HD bool may_pass_at_limit(const Material& material) const {
    return has_history &&
           ((scene_.has_free_thin_walls && material.is(Material::clear_wall)) ||
            (has_glass && depth_ < scene_.max_bounces && may_pass(scene_.glass_for_infinite_lights, material)));
  }

  /// The phase function where grids overlap. It has no lobes if `own` serves.
  TWINRAY_HD PhaseMixture phase_mixture_at(Vec3 position, HenyeyGreenstein own) const {
    if (is_compiled(KernelFeatures::detailed_media, features)) {
      const auto grids = GridVolumes<TimePolicy>::of(scene_, path_.medium_stack, time_);
      if (grids.overlapping != 0) return grids.phase_at(scene_, position, own.anisotropy, path_.throughput);
    }
    return {};
  }

  TWINRAY_HD void shade_medium() {
    record_.hit = {.t = path_.scattered_at};
    if (is_at_bounce_limit() || seeks_only_light()) return;
    const Vec3 position = multiply_add(path_.direction, path_.scattered_at, path_.origin);
    const Frame frame(path_.direction);
    const HenyeyGreenstein phase{scene_.volumes[path_.medium_stack.current_volume(scene_.volumes)].medium.anisotropy};
    const PhaseMixture mixture = phase_mixture_at(position, phase);
    const bool is_mixed = is_compiled(KernelFeatures::detailed_media, features) && mixture.count > 0;

    path_.light_hint = with_light_shares<features>(scene_, {}, position, Vec3(0), time_);
    const LightSample light = sample_light(position, path_.light_hint);
    const LobeShares shares{Rgb(0), LobeShares::Kind::volume};
    if (light.pdf > 0) {
      const Vec3 to_light = frame.to_local(light.direction);
      add_direct_light(light, is_mixed ? mixture.evaluate(to_light) : phase.evaluate(to_light), shares);
    }

    const VertexPortals portals = portals_at(position, Vec3(0), {});
    const auto query = query_for(Vec3(0), {}, portals, frame);
    BsdfSample scattered = is_mixed ? sample(mixture, query.random, query.choice, query.guided)
                                    : sample(phase, query.random, 0, query.guided);
    const Vec3 direction = frame.to_world(scattered.direction);
    reweight_for(portals, scattered, direction);
    compositor_.scatter(shares);
    compositor_.set_view(PathView::scattered);
    if (has_history) path_.bounces_by_kind.add(BounceKind::volume, scene_.bounce_limits);
    spawn_ray(Event::scattered, scattered, {position, direction});
  }

  TWINRAY_HD void shade_surface(const Surface& surface) {
    const Material& outermost = scene_.materials[surface.object->material];
    const float mix_random = draws_[Purpose::mix].point.x;
    const bool is_in_front = dot(path_.direction, surface.normal) < 0;
    const Object& object = *surface.object;
    const bool is_exit = has_subsurface && path_.subsurface_material != none;
    if (has_history && depth_ == 0 && !is_exit &&
        (outermost.is(Material::hidden_from_camera) || (has_compositing && object.is(Object::hidden_from_camera))))
      return pass_through(surface);
    if (compositor_.sees_background() && object.shows_background()) {
      compositor_.reach_background(record_.hit.t, time_);
      if (object.is(Object::holdout)) return;
      compositor_.reach_catcher(record_.hit);
    }
    ResolvedMaterial resolved =
        ResolvedMaterial::of<features>(scene_, outermost, surface.point, is_in_front, mix_random);
    record_.material = static_cast<uint32_t>(resolved.material - scene_.materials.data());
    if (is_exit) {
      resolved.material = &scene_.materials[scene_.subsurface_exit_material];
      path_.subsurface_material = none;
    }
    const Material& material = *resolved.material;
    if (outermost.is(Material::emitting) && !is_exit) {
      result_.emitted = compositor_.emit(emission_along<features>(scene_, path_, surface, outermost, mix_random, time_),
                                         object.light_group());
    }
    if (has_compositing && scene_.has_hidden_objects) {
      if (passes_like_shadow_ray(object, outermost)) return pass_through(surface);
      if (path_.seeks_only_light && !may_pass(scene_.glass_for_infinite_lights, material)) return;
    }

    const bool is_last = is_at_bounce_limit();
    if ((is_last && !may_pass_at_limit(material)) || (!is_in_front && resolved.is(Material::one_sided))) return;

    const MediumInterface boundary =
        has_media ? MediumInterface(scene_.volumes, path_.medium_stack, volume_of(scene_, object, outermost),
                                    is_in_front, record_.hit.touching_volume())
                  : MediumInterface();
    ShadingContext<features> context(scene_, surface, resolved, path_.direction, boundary.outside_ior);
    if (has_dispersion && material.dispersion > 0)
      context.refractivity_shift = material.dispersion * refractivity_shift(hue_of(scene_.sampler_of(sample_)));
    scatter({surface, resolved, context, boundary}, is_last);
  }

  /// Samples a light, unless this `is_last` bounce, and the BSDF.
  TWINRAY_HD void scatter(const SurfaceVertex& vertex, bool is_last) {
    const auto& [surface, resolved, context, boundary] = vertex;
    const Material& material = *resolved.material;
    const bool is_specular = material.is(Material::specular);
    const VertexGuide guide = guide_at(surface.position, context.normal, material);
    const bool is_wide = !is_specular && material.bsdf_class() != BsdfClass::directional;
    const VertexPortals portals = is_wide ? portals_at(surface.position, context.frame.z(), guide) : VertexPortals();

    const Vec3 lit_point = surface.offset_origin(context.normal);
    const LightSampleHint hint = is_specular ? LightSampleHint()
                                             : with_light_shares<features>(scene_, light_hint_of(material, context),
                                                                           lit_point, guide.visibility(), time_);
    const LightSample light =
        is_specular || is_last || seeks_only_light() ? LightSample{} : sample_light(lit_point, hint);
    const Vec3 to_light = light.pdf > 0 ? context.frame.to_local(light.direction) : Vec3(0);

    // The BSDF is built once, and both evaluated for the light and sampled.
    auto [bsdf_eval, scattered, albedo, excess] =
        material.with_bsdf(context, query_for(to_light, guide, portals, context.frame));
    if (has(features, KernelFeatures::clipped_bump) && resolved.is(Material::bump_clipped)) {
      const Vec3 smooth = context.frame.to_local(surface.shading_normal);
      const float kept = bump_shadowing(smooth, {0, 0, 1}, to_light, resolved.is(Material::bump_shadowed));
      bsdf_eval.value *= kept;
      excess.value *= kept;
      scattered.weight *= bump_shadowing(smooth, {0, 0, 1}, scattered.direction, resolved.is(Material::bump_shadowed));
    }
    const Vec3 direction = context.frame.to_world(scattered.direction);
    if (guide) {
      record_.training = {.position = surface.position,
                          .normal = context.normal,
                          .direction = direction,
                          .bsdf_pdf = scattered.pdf,
                          .bsdf_class = material.bsdf_class(),
                          .light_class = class_of(scene_, light),
                          .survival = 1};
      record_.training.weight = roulette_.weigh_vertex(path_, guide, albedo);
      record_.training.sensitivity = -path_.roulette_scale;
    }

    // The background takes the place of the infinite lights behind slightly rough glass too.
    const bool is_replaced = has_compositing && light.light < scene_.first_local_light &&
                             vertex.goes_through(to_light) && compositor_.sees_through(material, context);
    if (bsdf_eval.pdf > 0 && !is_replaced) {
      if (splits_colors(vertex)) bsdf_eval.value *= color_of_hue(hue_of(scene_.sampler_of(sample_)));
      add_direct_light(light, {bsdf_eval.value, guide.mixed_pdf(bsdf_eval.pdf, light.direction)},
                       shares_of(vertex, to_light, bsdf_eval.pdf));
      add_pbrt_excess(light, excess);
      start_shadow_ray(vertex, light, has_general_materials && vertex.goes_through(to_light));
      if (guide)
        result_.shadow.radiance *= Roulette::for_shadow_ray(scene_, path_, guide, class_of(scene_, light),
                                                            result_.shadow.radiance, draws_[Purpose::roulette].point.y);
    }

    const bool passes_wall =
        vertex.goes_through(scattered.direction) && scattered.pdf == infinity && material.is(Material::clear_wall);
    if (!(scattered.pdf > 0) || (is_last && scattered.goes_under)) return;
    const bool is_free = has_history && passes_wall && scene_.has_free_thin_walls;
    if (is_free) ++path_.uncounted;
    guide.reweight(scattered, direction);
    reweight_for(portals, scattered, direction);
    if (splits_colors(vertex)) {
      scattered.weight *= color_of_hue(hue_of(scene_.sampler_of(sample_)));
      path_.has_wavelength = 1;
    }
    if (has_subsurface && scattered.goes_under) return go_under(vertex, scattered, direction);
    leave_surface(vertex, scattered, direction, hint, is_free, seeks_only_light() || (is_last && !is_free));
  }

  /// Whether this is the path's first vertex that depends on its wavelength. Reflection does too, through Fresnel's
  /// term.
  TWINRAY_HD bool splits_colors(const SurfaceVertex& vertex) const {
    return has_dispersion && vertex.resolved.material->dispersion > 0 && path_.has_wavelength == 0;
  }

  /// Hands the path to the SubsurfaceStage. This vertex and the exit count as one bounce.
  TWINRAY_HD void go_under(const SurfaceVertex& vertex, const BsdfSample& scattered, Vec3 direction) {
    if (seeks_only_light()) return;
    const Material& material = *vertex.resolved.material;
    path_.subsurface_color = vertex.context.fraction(material.get<Principled>().color);
    path_.subsurface_material = record_.material;
    ++path_.uncounted;
    compositor_.set_view(PathView::scattered);
    const Vec3 normal = vertex.context.normal;
    if (dot(direction, normal) > 0) direction = -reflect(direction, normal);
    spawn_ray(Event::transmitted, scattered, {vertex.surface.offset_origin(-normal), direction});
  }

  TWINRAY_HD void start_shadow_ray(const SurfaceVertex& vertex, const LightSample& light, bool goes_through) {
    result_.shadow.set_ray(moved_to(origin_at(vertex, goes_through, light.direction), light.shadow_ray));
    if (has_media && goes_through) result_.shadow.medium_stack = vertex.boundary.beyond;
  }

  /// Starts the path's next ray. `hint` is that with which the vertex has sampled a light. The vertex `is_free` if it
  /// is no bounce. A path that `follows_shadow_ray` goes on only where that would.
  TWINRAY_HD void leave_surface(const SurfaceVertex& vertex, BsdfSample scattered, Vec3 direction,
                                const LightSampleHint& hint, bool is_free, bool follows_shadow_ray) {
    const bool goes_through = vertex.goes_through(scattered.direction);
    const bool is_through_glass =
        has_glass && follow_glass(vertex.resolved, vertex.context.frame.z(), scattered, goes_through);
    if (follows_shadow_ray && !is_through_glass) return;
    if (compositor_.is_active()) {
      const Material& material = *vertex.resolved.material;
      const PathView behind = scattered.eta == 1 ? PathView::through_wall : PathView::through_solids;
      compositor_.set_view(goes_through && compositor_.sees_through(material, vertex.context) ? behind
                                                                                              : PathView::scattered);
      if (!is_through_glass && !is_free) compositor_.scatter(shares_of(vertex, scattered.direction, scattered.pdf));
    }
    if (is_through_glass) {
      scattered.pdf = path_.bsdf_pdf;
    } else {
      path_.light_hint = hint;
      count_by_kind(vertex, scattered);
    }
    spawn_ray(goes_through ? Event::transmitted : Event::reflected, scattered,
              {origin_at(vertex, goes_through, direction), direction}, is_through_glass);
    if (has_media && goes_through) path_.medium_stack = vertex.boundary.beyond;
  }

  TWINRAY_HD void count_by_kind(const SurfaceVertex& vertex, const BsdfSample& scattered) {
    if constexpr (has_history) {
      const BounceCounts limits = scene_.bounce_limits;
      const Material& material = *vertex.resolved.material;
      if (limits.of(BounceKind::diffuse) == 0 && limits.of(BounceKind::glossy) == 0) return;
      if (material.holds<Hair>()) return path_.bounces_by_kind.add(BounceKind::glossy, limits);
      if (vertex.goes_through(scattered.direction)) return;
      const float random = BounceDraws(scene_.sampler_of(sample_), path_.bounce)[Purpose::pass].point.y;
      path_.bounces_by_kind.add(kind_of_reflection(material, vertex.context, scattered, random), limits);
    }
  }

  TWINRAY_HD Vec3 origin_at(const SurfaceVertex& vertex, bool goes_through, Vec3 direction) const {
    return spawn_origin<features>(scene_, vertex.surface, goes_through ? -vertex.context.normal : vertex.context.normal,
                                  direction);
  }

  /// Decides whether the path passes an object that shadow rays pass, so that BSDF sampling finds the same direct light
  /// as they do. Half of the paths do, and seek nothing else; the other half are scattered by the object.
  TWINRAY_HD bool passes_like_shadow_ray(const Object& object, const Material& material) {
    if (scene_.is_reference_pass && !object.is(Object::shadow_catcher)) return true;
    if (!object.is(Object::casts_no_shadow) || path_.bsdf_pdf == infinity) return false;
    // Light that clear glass transmitted as well would count twice.
    if (path_.seeks_only_light || material.is(Material::clear_wall) || material.is(Material::clear_solid)) return true;
    path_.throughput *= 2;
    path_.seeks_only_light = BounceDraws(scene_.sampler_of(sample_), path_.bounce)[Purpose::pass].point.x < 0.5f;
    return path_.seeks_only_light;
  }

  /// Sends the ray on as if a surface were not there. Traversal does that for what is hidden from a path's first ray,
  /// and this for those behind thin walls that are no bounce.
  TWINRAY_HD void pass_through(const Surface& surface) {
    ++path_.uncounted;
    path_.glass.distance += record_.hit.t;
    const Vec3 beyond = dot(path_.direction, surface.normal) < 0 ? -surface.normal : surface.normal;
    spawn_ray(Event::transmitted, {.weight = Rgb(1), .pdf = path_.bsdf_pdf},
              {surface.offset_origin(beyond), path_.direction}, true);
  }

  /// Divides what the vertex scatters towards a direction in the shading frame, if the passes need that.
  TWINRAY_HD LobeShares shares_of(const SurfaceVertex& vertex, Vec3 direction, float pdf) const {
    if constexpr (has_compositing) {
      if (vertex.goes_through(direction)) return {Rgb(0), LobeShares::Kind::transmission};
      if (compositor_.needs_shares() && pdf < infinity)
        return {diffuse_fraction(*vertex.resolved.material, vertex.context, direction), LobeShares::Kind::reflection};
    }
    return {};
  }

  TWINRAY_HD VertexPortals portals_at(Vec3 position, Vec3 normal, const VertexGuide& guide) const {
    if (!has_portals || scene_.glass_portals.empty()) return {};
    return {scene_, position, normal, guide.visibility(), path_.portal_vertices};
  }

  /// Turns a sample's weight into that of the mixture with the portals. Its pdf stays, since MIS only needs both of its
  /// techniques to use the same one. A direction towards a light has a tiny weight, but is not to lose the roulette.
  TWINRAY_HD void reweight_for(const VertexPortals& portals, BsdfSample& scattered, Vec3 direction) {
    if (!(portals.fraction() > 0 && scattered.pdf > 0)) return;
    const float factor = portals.weight_factor(scene_, scattered.pdf, direction);
    scattered.weight *= factor;
    if (portals.fraction() > 0.05f && path_.portal_vertices < 0xffff) ++path_.portal_vertices;
    path_.roulette_scale = clamp(path_.roulette_scale / factor, -1e20f, 1e20f);
  }

  TWINRAY_HD VertexGuide guide_at(Vec3 position, Vec3 normal, const Material& material) const {
    if (!has_guiding || material.is(Material::specular) || scene_.guide.cells.empty()) return {};
    return {scene_.guide, position, normal, material.bsdf_class()};
  }

  /// Makes the query for the BSDF. The choices of the portals and of the guide reuse a coordinate of the 2D sample,
  /// which keeps the samples of all three stratified.
  TWINRAY_HD BsdfQuery<has_guiding> query_for(Vec3 to_light, const VertexGuide& guide, const VertexPortals& portals,
                                              const Frame& frame) const {
    Draw random = draws_[Purpose::scatter];
    Vec3 chosen(0);
    if (portals.fraction() > 0 && choose_first(portals.fraction(), random.point.y)) {
      chosen = frame.to_local(portals.sample(scene_, random));
    } else if (guide.guided_fraction() > 0 && choose_first(guide.guided_fraction(), random.point.y)) {
      chosen = frame.to_local(guide.sample(random.point));
    }
    return {to_light, random.point, random.unit_choice(), chosen};
  }

  /// Follows the glass that the path crosses. Returns whether a shadow ray from the last vertex that sampled a light
  /// could have done the same, so that the MIS weights of that vertex still hold.
  TWINRAY_HD bool follow_glass(const ResolvedMaterial& resolved, Vec3 normal, const BsdfSample& scattered,
                               bool goes_through) {
    if (scattered.pdf < infinity || path_.bsdf_pdf == infinity || resolved.is(Material::bump_clipped)) return false;
    const Material& material = *resolved.material;
    if (!may_pass(scene_.glass_for_infinite_lights, material)) return false;
    if (!goes_through) return path_.glass.stays_in_pane(material, normal);
    path_.glass.distance += record_.hit.t;
    return material.is(Material::clear_wall) || path_.glass.refract(normal, scattered.eta);
  }

  TWINRAY_HD LightSample sample_light(Vec3 position, const LightSampleHint& hint) const {
    LightSample sample =
        sample_lights<features>(scene_, position, hint, draws_[Purpose::light], draws_[Purpose::mix].point.y, time_);
    if (has_compositing && scene_.is_reference_pass && sample.pdf > 0 && sample.light >= scene_.light_options.size() &&
        !lights_reference_pass(scene_, scene_.objects[scene_.lights[sample.light].emitter().object]))
      sample.pdf = 0;
    return sample;
  }

  /// Next-event estimation: sets the shadow ray, and the light that it brings if it is not blocked.
  TWINRAY_HD void add_direct_light(const LightSample& light, const BsdfEval& bsdf, const LobeShares& shares) {
    compositor_.route_shadow_ray(light.light, shares);
    const float weight = light_mis_weight<features>(scene_, bsdf.pdf, light.pdf);
    result_.shadow.radiance = path_.throughput * bsdf.value * light.weight * weight;
    result_.shadow.set_ray(light.shadow_ray);
    if (has_glass) {
      result_.shadow.flags = glass_passed_by(scene_, light);
      if (has_history && result_.shadow.flags != 0)
        result_.shadow.flags |= (path_.bounce - depth_) << ShadowRay::uncounted_shift;
    }
    record_.light = light.light;
    record_.light_pdf = light.pdf;
  }

  /// pbrt's excess has an MIS weight of its own: that of the balance heuristic, in which the guide's pdf has no part.
  TWINRAY_HD void add_pbrt_excess(const LightSample& light, const BsdfEval& excess) {
    if (has(features, KernelFeatures::special_bsdfs) && excess.pdf > 0)
      result_.shadow.radiance += path_.throughput * excess.value * light.weight / (1 + excess.pdf / light.pdf);
  }

  TWINRAY_HD void spawn_ray(Event event, const BsdfSample& scattered, const Ray& ray, bool is_through_glass = false) {
    if (has_glass && !is_through_glass) path_.glass = {};
    path_.origin = ray.origin;
    path_.direction = normalize(ray.direction);
    path_.throughput *= scattered.weight;
    path_.bsdf_pdf = scattered.pdf;
    if (scene_.refraction_scales_radiance<features>()) path_.roulette_scale *= square(scattered.eta);
    if (has_history && scattered.pdf < infinity) path_.is_specular = 0;
    result_.continues = !is_zero(path_.throughput);
    if (result_.continues) record_.event = event;
  }

  const SceneView& scene_;
  SampleId sample_;
  Draws draws_;
  TimePolicy time_;
  Path& path_;
  Compositor<features> compositor_;
  uint32_t depth_;  ///< The path's bounces that count towards the limit.
  ShadeResult result_;
  BounceRecord record_;
  Roulette roulette_;
};

}  // namespace twinray::kernel
