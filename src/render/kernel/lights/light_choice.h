#pragma once

#include "render/kernel/lights/light.h"
#include "render/kernel/lights/light_tree.h"

// The first step of next-event estimation: choosing among the suns, the environment map and the local lights, by an
// estimate of the irradiance that each gives at the point.

namespace twinray::kernel {

enum class LightClass : uint32_t { suns, environment, local };

/// The probabilities of the three classes of lights, as whole numbers out of `whole`.
class LightClassShares {
 public:
  static constexpr uint32_t whole = 1 << 15;

  LightClassShares() = default;

  /// Makes shares in proportion to the weights, which are in the order of LightClass. The weights know little of
  /// shadows, so `evenness` of the probability is spread evenly over the classes that give any light.
  TWINRAY_HD LightClassShares(Vec3 weights, float evenness) {
    weights = min(weights, Vec3(1e37f));
    const Vec3 present(weights.x > 0 ? 1 : 0, weights.y > 0 ? 1 : 0, weights.z > 0 ? 1 : 0);
    if (!(sum(weights) > 0)) return;
    const Vec3 shares = multiply_add(present, evenness / sum(present), weights / sum(weights) * (1 - evenness));
    const auto rounded = [](float share) { return min(static_cast<uint32_t>(fma(share, float{whole}, 0.5f)), whole); };
    ends_ = rounded(shares.x) | rounded(shares.x + shares.y) << 16;
  }

  TWINRAY_HD static LightClassShares only(LightClass kind) {
    LightClassShares shares;
    shares.ends_ = (kind == LightClass::suns ? whole : 0) | (kind == LightClass::local ? 0 : whole << 16);
    return shares;
  }

  TWINRAY_HD float probability(LightClass kind) const { return static_cast<float>(width(kind)) * (1.0f / whole); }

  /// Chooses a class with a random number of 32 bits, and stretches that so that it can be used again.
  TWINRAY_HD LightClass choose(uint32_t& choice) const {
    const uint32_t unit = choice >> 17;
    const LightClass kind =
        unit < (ends_ & 0xffff) ? LightClass::suns : (unit < ends_ >> 16 ? LightClass::environment : LightClass::local);
    if (width(kind) < whole)
      choice = static_cast<uint32_t>((choice - (start(kind) << 17)) * (double{whole} / width(kind)));
    return kind;
  }

 private:
  TWINRAY_HD uint32_t start(LightClass kind) const {
    return kind == LightClass::suns ? 0 : (kind == LightClass::environment ? ends_ & 0xffff : ends_ >> 16);
  }

  TWINRAY_HD uint32_t width(LightClass kind) const {
    return (kind == LightClass::suns ? ends_ & 0xffff : (kind == LightClass::environment ? ends_ >> 16 : whole)) -
           start(kind);
  }

  uint32_t ends_ = 0;  ///< The ends of the suns' interval and, in the upper half, of the environment map's.
};

/// All but the position that next-event estimation at a vertex depends on. The next vertex needs it for MIS, so it is
/// part of a path's state, and is packed.
class alignas(16) LightSampleHint {
 public:
  LightClassShares shares;

  LightSampleHint() = default;

  /// Light from behind the unit vector `normal` is ignored.
  TWINRAY_HD explicit LightSampleHint(Vec3 normal) {
    const UVec3 whole_numbers(multiply_add(normal, 32767, Vec3(32768.5f)));
    normal_xy_ = whole_numbers.x | whole_numbers.y << 16;
    normal_z_ = whole_numbers.z;
  }

  /// Makes the hint for a glossy lobe around the direction `mirrored`. The microfacet alpha must be above 0 and at most
  /// a half.
  TWINRAY_HD static LightSampleHint with_highlight(Vec3 normal, Vec3 mirrored, float alpha) {
    constexpr float sharpest = 0x1p13f;  // A nine-bit axis is too coarse for a sharper lobe.
    const UVec3 axis(multiply_add(mirrored, 255, Vec3(256.5f)));
    const uint32_t exponent = (bit_cast<uint32_t>(min(0.5f / square(alpha), sharpest)) >> 23) - 127;
    LightSampleHint hint(normal);
    hint.highlight_ = axis.x | axis.y << 9 | axis.z << 18 | exponent << 27;
    return hint;
  }

  /// The normal, or zero if light comes from all sides.
  TWINRAY_HD Vec3 normal() const {
    return (Vec3(normal_xy_ & 0xffff, normal_xy_ >> 16, normal_z_) - 32768.0f) * (1.0f / 32767);
  }

  TWINRAY_HD Receiver receiver_at(Vec3 position) const {
    if (highlight_ == 0) return {position, normal()};
    const Vec3 axis(highlight_ & 511, highlight_ >> 9 & 511, highlight_ >> 18 & 511);
    return {position, normal(), {normalize(axis - 256.0f), static_cast<float>(1U << (highlight_ >> 27))}};
  }

 private:
  uint32_t normal_xy_ = 0x80008000, normal_z_ = 0x8000;  ///< 16 bits for each component.
  /// Nine bits for each component of the axis, and above them the exponent of the sharpness.
  uint32_t highlight_ = 0;
};

/// An estimate of the irradiance from a sun, which is 0 only if there is none.
TWINRAY_HD float importance_of(const SunLight& sun, Vec3 normal) {
  if (is_zero(normal)) return mean(sun.weight) / 2;

  // The sun's disc may reach above the horizon. Highlights are not dimmed by the cosine, so some is added to that.
  constexpr float for_highlights = 0.15f;
  const float cosine = dot(normal, sun.to_sun) + sqrt(2 * sun.cone.versine) + 0x1p-10f;
  return cosine > 0 ? mean(sun.weight) * (cosine + for_highlights) : 0;
}

template <typename TimePolicy>
TWINRAY_HD float importance_of_sun(const SceneView& scene, uint32_t index, Vec3 normal, TimePolicy time) {
  return min(importance_of(light_at(scene, index, time).parameters.template get<SunLight>(), normal), 1e30f);
}

template <typename TimePolicy>
TWINRAY_HD float importance_of_suns(const SceneView& scene, Vec3 normal, TimePolicy time) {
  float total = 0;
  for (uint32_t index = 0; index < scene.sun_count; ++index) total += importance_of_sun(scene, index, normal, time);
  return total;
}

/// The class of a scene's lights, if they are all of one.
TWINRAY_HD LightClass first_light_class(const SceneView& scene) {
  if (scene.sun_count > 0) return LightClass::suns;
  return scene.first_local_light > 0 ? LightClass::environment : LightClass::local;
}

TWINRAY_HD bool has_several_light_classes(const SceneView& scene) {
  return scene.first_local_light > 0 && (scene.lights.size() > scene.first_local_light ||
                                         (scene.sun_count > 0 && scene.first_local_light > scene.sun_count));
}

/// Estimates the irradiance from each class of lights, without shadows.
template <typename TimePolicy>
TWINRAY_HD Vec3 light_class_weights(const SceneView& scene, Vec3 position, Vec3 normal, TimePolicy time) {
  Vec3 weights(importance_of_suns(scene, normal, time), 0, 0);
  if (scene.first_local_light > scene.sun_count)
    weights.y = scene.environment.irradiance(scene.environment_cdf, scene.environment.bin_of(normal));
  for (uint32_t index = 0; index < scene.local_light_bounds.size(); ++index)
    weights.z += scene.local_light_bounds[index].importance({position, normal});
  return weights;
}

/// The probability of choosing one of the suns.
template <KernelFeatures features>
TWINRAY_HD float probability_of_sun(const SceneView& scene, uint32_t index, const LightSampleHint& hint,
                                    TimePolicyFor<features> time) {
  if (!has(features, KernelFeatures::general_lights)) return 1;
  const float of_class = hint.shares.probability(LightClass::suns);
  if (scene.sun_count == 1) return of_class;
  const float own = importance_of_sun(scene, index, hint.normal(), time);
  return own > 0 ? of_class * (own / importance_of_suns(scene, hint.normal(), time)) : 0;
}

/// Chooses a sun in proportion to its importance.
template <typename TimePolicy>
TWINRAY_HD uint32_t choose_sun(const SceneView& scene, Vec3 normal, float choice, TimePolicy time) {
  if (scene.sun_count == 1) return 0;
  const float key = choice * importance_of_suns(scene, normal, time);
  uint32_t index = 0;
  for (float total = 0; index + 1 < scene.sun_count; ++index) {
    total += importance_of_sun(scene, index, normal, time);
    if (key < total) break;
  }
  return index;
}

}  // namespace twinray::kernel
