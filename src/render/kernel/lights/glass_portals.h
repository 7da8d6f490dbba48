#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/lights/light_choice.h"
#include "render/kernel/sampling/frame.h"
#include "render/kernel/sampling/sampler.h"
#include "render/kernel/sampling/warp.h"

// Finding small lights behind slightly rough glass. Such glass blocks shadow rays, and lets a sun through only within a
// narrow cone, which BSDF sampling hardly ever hits. So a point that sees the glass in front of a light samples some of
// its directions from a lobe around that light. The path goes on through the glass as usual, and finds the light from
// there. Only the density of directions changes, so there is no bias.

namespace twinray::kernel {

/// Some rough glass, together with one light that may shine through it.
struct alignas(16) GlassPortal {
  Bounds bounds;
  /// The range of the angles by which the glass scatters. For a light that is not distant, they are multiplied by its
  /// distance from the glass.
  float least_blur, most_blur;
  Vec3 light;  ///< The light's position, or the direction to it.
  uint32_t is_distant;
  float intensity;  ///< Or the irradiance of a distant light.
  float radius;     ///< Of a distant light, in radians.
  uint32_t padding[2];
};

/// A distribution of directions around +Z: an even mixture of GGX-shaped lobes, whose widths are spread logarithmically
/// over a range. It is written in the squared chord c from the axis, since the solid angle within that is pi c.
struct BlurLobe {
  float narrowest, widest;  ///< The squares of the widths. The second must be at least twice the first.

  TWINRAY_HD float pdf(float squared_chord) const {
    return (widest - narrowest) / (squared_chord + narrowest) / ((squared_chord + widest) * pi * integral());
  }

  TWINRAY_HD Vec3 sample(Vec2 random) const {
    const float ratio = narrowest / widest * portable::exp(random.x * integral());
    const float squared_chord = (ratio * widest - narrowest) / max(1 - ratio, 0x1p-60f);
    return Cone{2}.sample({clamp(squared_chord / 4, 0.0f, 1.0f), random.y});
  }

 private:
  TWINRAY_HD float integral() const { return portable::log(widest / narrowest * (4 + narrowest) / (4 + widest)); }
};

/// The portals as seen from one vertex of a path. By default there are none.
class VertexPortals {
 public:
  VertexPortals() = default;

  /// Lights behind `normal` are left out; it is zero if light comes from all sides. `visibility` is the guide's, or
  /// zero. `earlier` counts the path's vertices that have had portals. Each raises the weight of the directions that do
  /// not use them, so later ones use them less.
  TWINRAY_HD VertexPortals(const SceneView& scene, Vec3 position, Vec3 normal, Vec3 visibility, uint32_t earlier)
      : position_(position), normal_(normal), total_weight_(total_weight(scene, position, normal)) {
    if (total_weight_ > 0)
      fraction_ = min(2 * share_of_light(scene, *this, visibility), 0.5f) / static_cast<float>(1 + earlier);
  }

  /// The probability of sampling a portal.
  TWINRAY_HD float fraction() const { return fraction_; }

  /// Chooses a portal by its light's irradiance, and samples a direction in world space.
  TWINRAY_HD Vec3 sample(const SceneView& scene, const Draw& random) const { return sample(scene, *this, random); }

  /// The factor on the weight of a sample whose own density is `pdf`, now that the portals may have chosen it instead.
  TWINRAY_HD float weight_factor(const SceneView& scene, float pdf, Vec3 direction) const {
    if (pdf == infinity) return 1 / (1 - fraction());
    return pdf / interpolate(pdf, mixture_pdf(scene, *this, direction), fraction());
  }

 private:
  /// A portal as seen from a point.
  struct View {
    float weight = 0;  ///< It is 0 if the glass is not in front of the light.
    Vec3 axis{0};
    BlurLobe lobe{};

    TWINRAY_HD static View of(const GlassPortal& portal, Vec3 position, Vec3 normal) {
      const Vec3 to_light = portal.is_distant != 0 ? portal.light : portal.light - position;
      const float inverse_distance = 1 / max(length(to_light), 0x1p-30f);
      const Vec3 axis = to_light * inverse_distance;
      const auto squared_width = [&](float blur, float of_light) {
        return clamp(fma(square(portal.radius), of_light, square(blur * inverse_distance)), 0x1p-36f, 0.25f);
      };
      const float narrowest = squared_width(portal.least_blur, 0.25f);
      const float widest = max(squared_width(portal.most_blur, 0.75f), 2 * narrowest);

      // The blur also carries light beyond the edges of the glass's shadow.
      const float reach = 3 * sqrt(sqrt(narrowest * widest));
      const Bounds padded = portal.bounds.padded(reach * length(portal.bounds.center() - position));
      const RayInterval within = RayInterval::inside(padded, {position, axis});
      const bool is_before_light = portal.is_distant != 0 || within.entry * inverse_distance < 1;
      if (!(within.exists() && is_before_light && dot(normal, axis) > -reach && !is_zero(axis))) return {};
      return {min(portal.intensity * square(inverse_distance), 1e30f), axis, {narrowest, widest}};
    }
  };

  // Few scenes have portals, so these functions are not inlined.

  TWINRAY_HD_SHARED static float total_weight(const SceneView& scene, Vec3 position, Vec3 normal) {
    float total = 0;
    for (uint32_t index = 0; index < scene.glass_portals.size(); ++index)
      total += View::of(scene.glass_portals[index], position, normal).weight;
    return total;
  }

  /// Estimates how much of the light at a vertex comes through the portals.
  TWINRAY_HD_SHARED static float share_of_light(const SceneView& scene, VertexPortals vertex, Vec3 visibility) {
    const Vec3 groups = light_class_weights(scene, vertex.position_, vertex.normal_, MotionTime());
    const float sampled = is_zero(visibility) ? sum(groups) : dot(groups, visibility);
    return vertex.total_weight_ / max(sampled + mean(scene.environment.color), vertex.total_weight_);
  }

  TWINRAY_HD_SHARED static Vec3 sample(const SceneView& scene, VertexPortals vertex, Draw random) {
    View chosen;
    float rest = random.unit_choice() * vertex.total_weight_;
    for (uint32_t index = 0; index < scene.glass_portals.size() && rest >= 0; ++index) {
      const View view = View::of(scene.glass_portals[index], vertex.position_, vertex.normal_);
      if (view.weight > 0) chosen = view;
      rest -= view.weight;
    }
    return Frame(chosen.axis).to_world(chosen.lobe.sample(random.point));
  }

  TWINRAY_HD_SHARED static float mixture_pdf(const SceneView& scene, VertexPortals vertex, Vec3 direction) {
    float pdf = 0;
    for (uint32_t index = 0; index < scene.glass_portals.size(); ++index) {
      const View view = View::of(scene.glass_portals[index], vertex.position_, vertex.normal_);
      if (view.weight > 0)
        pdf += view.weight / vertex.total_weight_ * view.lobe.pdf(length_squared(direction - view.axis));
    }
    return pdf;
  }

  Vec3 position_{0};
  Vec3 normal_{0};
  float total_weight_ = 0;
  float fraction_ = 0;
};

}  // namespace twinray::kernel
