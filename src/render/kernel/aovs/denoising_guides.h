#pragma once

#include "render/kernel/accel/next_hit.h"
#include "render/kernel/bsdf/material.h"
#include "render/kernel/bsdf/shading_context.h"
#include "render/kernel/lights/emission.h"
#include "render/kernel/lights/environment_light.h"

// The albedo and the normal that guide a denoiser. They must show what the image shows, and have no noise of their own.
// So their ray goes on through mirrors and clear glass, always by the stronger of the two ways, and partly opaque
// surfaces are composited.

namespace twinray::kernel {

/// Follows one camera ray to find its guides. While it is not is_done(), trace its query() with trace_next_layer(), and
/// hand the hit to take().
class GuideRay {
 public:
  Rgb albedo{0};  ///< Multiplied by `coverage`.
  Vec3 normal{0};
  float coverage = 1;       ///< Below 1 where a transparent background shows.
  float seen_emission = 0;  ///< The brightness of what the camera's own ray hit, unless it is_blended.
  bool is_blended = false;  ///< Whether the camera's own ray met fog or a partly opaque surface.

  TWINRAY_HD GuideRay(const SceneView& scene, const Ray& ray, AlphaTest<MotionTime> filter, float mix_random)
      : is_blended(has(scene.features, KernelFeatures::media) && !scene.volumes[0].medium.is_vacuum()),
        scene_(scene),
        query_{ray, filter},
        mix_random_(mix_random),
        sees_background_(scene.background.kind != BackgroundKind::merged) {}

  TWINRAY_HD bool is_done() const { return !(share_ > 0); }
  TWINRAY_HD const NextHitQuery<MotionTime>& query() const { return query_; }

  TWINRAY_HD void take(const Hit& hit) {
    query_.last = hit;
    if (!hit) return take_background();
    const bool is_last = ++surfaces_ == max_surfaces;
    const Object& placed = scene_.objects[scene_.object_of(hit)];
    const bool is_hidden =
        material_of(scene_, hit).is(Material::hidden_from_camera) || placed.is(Object::hidden_from_camera);
    if (has_only_passed_walls_ && is_hidden && !is_last) return;
    if (sees_background_ && placed.shows_background()) return take_background();
    if (material_of(scene_, hit).precedence == Precedence::null_surface && !is_last) {
      is_blended = is_blended || is_from_camera(query_.alpha_test.key);
      return;
    }

    const Ray ray = query_.ray;
    const Object object = object_at(scene_, scene_.object_of(hit), query_.alpha_test.time);
    const Surface surface = surface_at(scene_, ray, hit, object);
    const Material& outermost = scene_.materials[object.material];
    const float cosine = -dot(ray.direction, surface.normal);
    const ResolvedMaterial resolved = ResolvedMaterial::of(scene_, outermost, surface.point, cosine > 0, mix_random_);
    SpecularContext context(scene_, surface, resolved, ray.direction, 1);
    context.smooth_below = clear_below_alpha;

    Rgb color = albedo_at(scene_, *resolved.material, surface.point);
    const float opacity = (outermost.is(Material::cut_out) || outermost.is(Material::porous)) && !is_last
                              ? opacity_at(scene_, outermost, surface.point)
                              : 1;
    if (outermost.is(Material::emitting) && (cosine > 0 || outermost.is(Material::emitting_both_sides))) {
      const Rgb emission = emission_at(scene_, surface.point, cosine, mix_random_);
      color = max(color, compressed(emission));
      if (opacity == 1) note_emission(emission);
    }
    if (opacity < 1) {
      is_blended = is_blended || is_from_camera(query_.alpha_test.key);
      return add(opacity, color, context.frame.z());
    }
    if (is_last || !follow_specular(surface, *resolved.material, context, color)) add(1, color, context.frame.z());
  }

 private:
  static constexpr uint32_t max_surfaces = 12;

  /// A surface that blurs less than this still shows a picture.
  static constexpr float clear_below_alpha = 0.01f;

  /// Brings radiance into the range of an albedo.
  TWINRAY_HD static Rgb compressed(Rgb radiance) { return 1.0f - 1.0f / (1.0f + max(radiance, Rgb(0))); }

  TWINRAY_HD void note_emission(Rgb radiance) {
    if (is_from_camera(query_.alpha_test.key) && !is_blended) seen_emission = mean(radiance);
  }

  /// Gives a surface this fraction of what is left of the ray.
  TWINRAY_HD void add(float fraction, Rgb color, Vec3 facing) {
    albedo += tint_ * color * (share_ * fraction);
    normal += facing * (share_ * fraction);
    share_ *= 1 - fraction;
  }

  TWINRAY_HD void take_background() {
    const Environment& environment = scene_.environment;
    if ((scene_.has_transparent_background || sees_background_) && is_from_camera(query_.alpha_test.key)) {
      coverage -= share_;
      share_ = 0;
    } else if (sees_background_) {
      share_ = 0;
    } else {
      const Rgb radiance = environment.texture == none
                               ? environment.color
                               : environment_at(scene_, environment.map_point(query_.ray.direction).uv);
      note_emission(radiance);
      add(1, compressed(radiance), Vec3(0));
    }
  }

  /// Sends the ray on if a surface scatters most of its light in a specular way, and returns whether it does.
  TWINRAY_HD bool follow_specular(const Surface& surface, const Material& material, const SpecularContext& context,
                                  Rgb color) {
    if (material.holds<Diffuse>() || !context.facets().is_smooth()) return false;
    const auto [parts, whole] = context.split(material);
    const float specular =
        material.is(Material::specular) ? 1 : min(mean(parts.reflected + parts.transmitted) / whole, 1.0f);
    if (!(specular > 0.5f)) return false;

    // Glass keeps a share, since its reflections follow its own shape.
    const bool transmits = mean(parts.transmitted) > mean(parts.reflected);
    add(max(1 - specular, transmits ? 0.2f : 0), transmits ? parts.reflected : color, context.frame.z());
    const bool passes_wall = transmits && material.is(Material::clear_wall);
    const TransparentGlass clear = scene_.background.glass;
    sees_background_ = sees_background_ &&
                       (clear == TransparentGlass::all ? transmits : clear == TransparentGlass::thin && passes_wall);
    has_only_passed_walls_ = has_only_passed_walls_ && passes_wall && scene_.has_free_thin_walls;
    tint_ *= transmits ? parts.transmitted : parts.reflected;
    const Vec3 direction =
        normalize(context.frame.to_world(transmits ? context.refracted(parts.eta) : reflect(context.to_viewer)));
    const Vec3 origin = spawn_origin(scene_, surface, transmits ? -context.normal : context.normal, direction);
    query_ = {{origin, direction}, {0, query_.alpha_test.time}};
    return true;
  }

  const SceneView& scene_;
  NextHitQuery<MotionTime> query_;
  float mix_random_;
  bool sees_background_;  ///< As Compositor::sees_background().
  float share_ = 1;       ///< The part of the guides that is still to be found.
  Rgb tint_{1};
  uint32_t surfaces_ = 0;
  bool has_only_passed_walls_ = true;  ///< Those that are no bounce, so that it still counts as the camera's ray.
};

}  // namespace twinray::kernel
