#pragma once

#include "render/kernel/accel/alpha_test.h"

// A ray's way through media, and through the surfaces that it does not notice. The ray is never started again at such a
// surface, which would lose any other in the same place: each hit is the next by distance and rank.

namespace twinray::kernel {

/// The sieve for the hits that come after a given one, on other shapes if they are in the same place.
template <typename TimePolicy = StaticTime>
struct HitsAfter : AlphaTest<TimePolicy> {
  float t;
  uint64_t rank;

  TWINRAY_HD bool operator()(const SceneView& scene, const Hit& hit, Contact contact) const {
    const bool is_later = hit.t > t || (hit.t == t && rank_of(scene, hit) >> 32 > rank >> 32);
    return is_later && AlphaTest<TimePolicy>::operator()(scene, hit, contact);
  }

  /// With room for the rounding by which a hit can lie outside its box.
  TWINRAY_HD float start() const { return t * (1 - 0x1p-12f); }
};

template <typename TimePolicy>
TWINRAY_HD Hit next_hit(const SceneView& scene, const Ray& ray, AlphaTest<TimePolicy> cut_outs, const Hit& last) {
  return cast<Query::closest_hit>(scene, ray, HitsAfter<TimePolicy>{cut_outs, last.t, last ? rank_of(scene, last) : 0});
}

template <typename TimePolicy>
TWINRAY_HD_SHARED bool meets_front(const SceneView& scene, Ray ray, Hit hit, TimePolicy time) {
  return dot(surface_at(scene, ray, hit, object_at(scene, scene.object_of(hit), time)).normal, ray.direction) < 0;
}

/// A ray, cut into legs that each lie in one volume.
template <typename TimePolicy>
class MediumIterator {
 public:
  /// `first` is the ray's closest hit.
  TWINRAY_HD MediumIterator(const SceneView& scene, const Ray& ray, AlphaTest<TimePolicy> cut_outs, const Hit& first,
                            const MediumStack& medium_stack)
      : scene_(scene), ray_(ray), alpha_test_(cut_outs), hit_(first), medium_stack_(medium_stack) {}

  /// The part of the present leg in which there is a medium, in units of the ray's direction.
  struct Leg {
    const Medium& medium;
    float start, length;
  };

  TWINRAY_HD Leg leg() const {
    const uint32_t volume = medium_stack_.filling(scene_.volumes);
    const Medium& medium = scene_.volumes[volume].medium;
    Vec2 within(0, 0x1p60f);
    if (volume == 0 && !medium.is_vacuum()) {
      const float scale = 1 / scene_.atmosphere.w;
      within = intersect_unit_sphere({(ray_.origin - Vec3(scene_.atmosphere)) * scale, ray_.direction * scale});
    }
    const float start = max(within.x, start_);
    return {medium, start, max(min(within.y, hit_.t) - start, 0.0f)};
  }

  /// Goes on to the next leg, unless this one ends the ray or ends at a surface that does something to light.
  TWINRAY_HD bool advance() {
    if (!hit_) return false;
    const Material& material = scene_.material_of(hit_);
    if (material.volume == 0) return false;
    const MediumInterface threshold(scene_.volumes, medium_stack_, material.volume,
                                    meets_front(scene_, ray_, hit_, alpha_test_.time));
    const bool is_invisible =
        material.is(Material::clear) && scene_.volumes[material.volume].ior == threshold.outside_ior;
    if (!threshold.is_hidden && !is_invisible) return false;
    medium_stack_ = threshold.beyond;
    start_ = hit_.t;
    hit_ = next_hit(scene_, ray_, alpha_test_, hit_);
    ++casts_;
    return true;
  }

  TWINRAY_HD const Hit& hit() const { return hit_; }
  TWINRAY_HD const MediumStack& medium_stack() const { return medium_stack_; }

  /// Beyond the first.
  TWINRAY_HD uint32_t casts() const { return casts_; }

 private:
  const SceneView& scene_;
  Ray ray_;
  AlphaTest<TimePolicy> alpha_test_;
  float start_ = 0;
  Hit hit_;
  MediumStack medium_stack_;
  uint32_t casts_ = 0;
};

/// Where a path's ray ended.
struct MediumSample {
  Rgb weight{1};
  float scattered_at = infinity;  ///< Infinite if it came to the passage's last hit.
  float anisotropy = 0;
};

/// Follows a ray with a unit direction until a medium scatters it. The distance is sampled for one colour, chosen by
/// its throughput, and weighted against the other two. Absorption only weakens the path, and adds no noise.
/// It calls pass(hit, weight) at each surface that it crosses, where weight() is that of the flight so far.
template <typename TimePolicy, typename OnCrossing>
TWINRAY_HD MediumSample fly(MediumIterator<TimePolicy>& segments, Rgb throughput, Draw draw, OnCrossing pass) {
  const Rgb chances = throughput / sum(throughput);
  const float choice = draw.unit_choice();
  const auto chosen = [&](Rgb color) {
    return choice < chances.r ? color.r : (choice < 1 - chances.b ? color.g : color.b);
  };
  const float goal = -portable::log(1 - draw.point.x);

  MediumSample flight;
  Rgb density(1);
  Rgb scattering_depth(0);
  Rgb absorption_depth(0);
  const auto weight_so_far = [&] {
    Rgb weight(1);
    if (!is_zero(scattering_depth) || flight.scattered_at < infinity) {
      const Rgb densities = density * transmittance_of(scattering_depth);
      const float pdf = dot(densities, chances);
      weight = pdf > 0x1p-100f ? densities / pdf : Rgb(0);
    }
    return is_zero(absorption_depth) ? weight : weight * transmittance_of(absorption_depth);
  };
  while (true) {
    const auto [medium, start, length] = segments.leg();
    const float reach = max(goal - chosen(scattering_depth), 0.0f) / chosen(medium.scattering);
    const bool scatters = chosen(medium.scattering) > 0 && reach < length;
    scattering_depth += medium.scattering * (scatters ? reach : length);
    absorption_depth += medium.absorption * (scatters ? reach : length);
    if (scatters) {
      flight = {.scattered_at = start + reach, .anisotropy = medium.anisotropy};
      density = medium.scattering;
      break;
    }
    const Hit reached = segments.hit();
    if (!segments.advance()) break;
    pass(reached, weight_so_far);
  }
  flight.weight = weight_so_far();
  return flight;
}

/// How much light gets along the whole of a shadow ray, whose direction has the given length.
template <typename TimePolicy>
TWINRAY_HD Rgb transmittance_along(MediumIterator<TimePolicy>& segments, float speed) {
  Rgb depth(0);
  do {
    const auto [medium, start, length] = segments.leg();
    depth += (medium.absorption + medium.scattering) * (length * speed);
  } while (segments.advance());
  return segments.hit() ? Rgb(0) : transmittance_of(depth);
}

}  // namespace twinray::kernel
