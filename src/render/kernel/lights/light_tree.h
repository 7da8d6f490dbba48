#pragma once

#include "base/math/bits.h"
#include "base/math/span.h"
#include "base/math/vector.h"

// Chooses among many lights by what each is likely to bring to a point (Conty Estevez and Kulla, "Importance Sampling
// of Many Lights with Adaptive Tree Splitting", 2018).

namespace twinray::kernel {

/// Around which direction a shiny metal takes most of its light.
struct Highlight {
  Vec3 axis{0};
  float sharpness = 0;  ///< It has fallen to a quarter where the cosine is 1 - 1 / sharpness. 0 if there is none.

  /// For light at this cosine from the axis. No light's weight falls far below another's, since that of a cluster,
  /// which goes by its nearest edge, may be much too high.
  TWINRAY_HD float weight(float cosine) const { return 1 / square(fma(1 - cosine, sharpness, 1.0f)) + 0.125f; }
};

/// From which directions a point takes light. A path carries it, so it is small.
struct alignas(16) LightSampleHint {
  Vec3 normal{0};  ///< Nothing comes from behind it. Zero if light comes from all sides.
  uint32_t packed_highlight =
      0;  ///< Nine bits for each component of the axis, and above them the sharpness's exponent.

  /// Of facets with this alpha, which is above 0 and at most a half.
  TWINRAY_HD static LightSampleHint with_highlight(Vec3 normal, Vec3 mirrored, float alpha) {
    constexpr float sharpest = 0x1p13f;  // That nine bits can aim.
    const UVec3 axis(multiply_add(mirrored, 255, Vec3(256.5f)));
    const uint32_t exponent = (bit_cast<uint32_t>(min(0.5f / square(alpha), sharpest)) >> 23) - 127;
    return {normal, axis.x | axis.y << 9 | axis.z << 18 | exponent << 27};
  }

  TWINRAY_HD Highlight highlight() const {
    if (packed_highlight == 0) return {};
    const Vec3 axis(packed_highlight & 511, packed_highlight >> 9 & 511, packed_highlight >> 18 & 511);
    return {normalize(axis - 256.0f), static_cast<float>(1U << (packed_highlight >> 27))};
  }
};

/// A point that is to be lit.
struct LightSampleContext {
  Vec3 position;
  LightSampleHint light_hint;
};

/// Bounds on where some lights are and which way they shine.
struct alignas(16) LightCluster {
  Vec3 center;
  float radius;
  Vec3 axis;
  float intensity;      ///< The sum of each light's largest.
  float spread_cosine;  ///< Of the angle from the axis within which the lights face.
  float spread_sine;
  float reach_cosine;  ///< Of the angle beyond that within which they still shine.
  uint32_t size;       ///< The number of lights.

  /// An estimate of the irradiance, which is 0 only if there is none.
  TWINRAY_HD float importance(const LightSampleContext& receiver, const Highlight& highlight) const {
    const Vec3 to_center = center - receiver.position;
    const float distance_squared = max(length_squared(to_center), 0x1p-60f);
    const float nearness = intensity / max(distance_squared, square(radius) / 4);
    if (distance_squared <= square(radius)) return nearness;

    const float inverse_distance = 1 / sqrt(distance_squared);
    const Angle extent = Angle::of_sine(radius * inverse_distance);
    const Angle off_axis = Angle::of_cosine(-dot(axis, to_center) * inverse_distance);
    const float leaving = off_axis.less({spread_cosine, spread_sine}).less(extent).cosine;
    if (leaving < reach_cosine) return 0;
    if (is_zero(receiver.light_hint.normal)) return nearness * leaving;
    const auto nearest_cosine = [&](Vec3 direction) {
      return Angle::of_cosine(dot(direction, to_center) * inverse_distance).less(extent).cosine;
    };
    const float arriving = max(nearest_cosine(receiver.light_hint.normal), 0.0f);
    return nearness * leaving *
           (highlight.sharpness > 0 && arriving > 0 ? highlight.weight(nearest_cosine(highlight.axis)) : arriving);
  }

 private:
  struct Angle {
    float cosine, sine;

    TWINRAY_HD static Angle of_cosine(float cosine) { return {cosine, safe_sqrt(fma(-cosine, cosine, 1.0f))}; }
    TWINRAY_HD static Angle of_sine(float sine) { return {safe_sqrt(fma(-sine, sine, 1.0f)), sine}; }

    /// Stops at 0.
    TWINRAY_HD Angle less(Angle other) const {
      if (cosine >= other.cosine) return {1, 0};
      return {fma(cosine, other.cosine, sine * other.sine), fma(sine, other.cosine, -cosine * other.sine)};
    }
  };
};

/// Nodes are in depth-first order, and a cluster of one light has none.
struct LightNode {
  LightCluster left, right;
};

/// Walks down the tree with a share of the 2^32 choices, which each node divides between its sides in whole numbers.
/// What is left at a light is exactly its chance of being chosen.
class LightWalk {
 public:
  uint32_t leaf = 0;  ///< The first of the lights that are left, in the order of the tree.
  uint32_t choices;

  /// `goes_left(walk, left_choices, left_lights)` decides at each node. Stops early, with no choices, in the dark.
  template <typename GoesLeft>
  TWINRAY_HD LightWalk(Span<const LightNode> nodes, const LightSampleContext& receiver, uint32_t all_choices,
                       GoesLeft goes_left)
      : choices(all_choices) {
    const Highlight highlight = receiver.light_hint.highlight();
    for (uint32_t index = 0, lights = nodes.size() + 1; lights > 1 && choices > 0;) {
      const LightNode node = nodes[index];
      const uint32_t on_left =
          share(node.left.importance(receiver, highlight), node.right.importance(receiver, highlight));
      if (goes_left(*this, on_left, node.left.size)) {
        choices = on_left;
        lights = node.left.size;
        ++index;
      } else {
        choices -= on_left;
        lights = node.right.size;
        leaf += node.left.size;
        index += node.left.size;
      }
    }
  }

  TWINRAY_HD float probability() const { return static_cast<float>(choices) * 0x1p-32f; }

 private:
  TWINRAY_HD uint32_t share(float left, float right) {
    if (!(right > 0)) return choices = left > 0 ? choices : 0;
    const auto fraction = static_cast<uint32_t>(clamp(left / (left + right), 0.0f, 1 - unit_roundoff) * 0x1p32f);
    return static_cast<uint32_t>(uint64_t{choices} * fraction >> 32);
  }
};

/// `choice` is below `choices`.
TWINRAY_HD_SHARED LightWalk choose_leaf(Span<const LightNode> nodes, LightSampleContext receiver, uint32_t choices,
                                        uint32_t choice) {
  return {nodes, receiver, choices, [&](const LightWalk& /*walk*/, uint32_t left_choices, uint32_t /*left_lights*/) {
            if (choice < left_choices) return true;
            choice -= left_choices;
            return false;
          }};
}

TWINRAY_HD_SHARED float chance_of_leaf(Span<const LightNode> nodes, LightSampleContext receiver, uint32_t choices,
                                       uint32_t leaf) {
  const auto holds_leaf = [&](const LightWalk& walk, uint32_t /*left_choices*/, uint32_t left_lights) {
    return leaf < walk.leaf + left_lights;
  };
  return LightWalk(nodes, receiver, choices, holds_leaf).probability();
}

}  // namespace twinray::kernel
