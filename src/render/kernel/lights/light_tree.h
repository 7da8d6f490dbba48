#pragma once

#include "base/math/span.h"
#include "base/math/vector.h"

// Chooses among many lights by what each is likely to bring to a point (Conty Estevez and Kulla, "Importance Sampling
// of Many Lights with Adaptive Tree Splitting", 2018).

namespace twinray::kernel {

/// From which directions a point takes light.
struct alignas(16) Outlook {
  Vec3 axis{0};  ///< Zero for all of them alike.

  /// If 0, the axis is a normal, and nothing comes from behind it. Otherwise it is a mirror direction, from which a
  /// highlight has fallen to a quarter where the cosine is 1 - 1 / sharpness.
  float sharpness = 0;

  /// Of facets with this alpha, which is above 0.
  TWINRAY_HD static Outlook of_highlight(Vec3 mirrored, float alpha) { return {mirrored, 0.5f / square(alpha)}; }

  /// For light at this cosine from the axis. No light's weight falls far below another's, since that of
  /// a cluster, which goes by its nearest edge, may be much too high.
  TWINRAY_HD float weight(float cosine) const {
    return sharpness > 0 ? 1 / square(fma(1 - cosine, sharpness, 1.0f)) + 0.125f : max(cosine, 0.0f);
  }
};

/// A point that is to be lit.
struct Receiver {
  Vec3 position;
  Outlook outlook;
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
  TWINRAY_HD float importance(const Receiver& receiver) const {
    const Vec3 to_center = center - receiver.position;
    const float distance_squared = max(length_squared(to_center), 0x1p-60f);
    const float nearness = intensity / max(distance_squared, square(radius) / 4);
    if (distance_squared <= square(radius)) return nearness;

    const float inverse_distance = 1 / sqrt(distance_squared);
    const Angle extent = Angle::of_sine(radius * inverse_distance);
    const Angle off_axis = Angle::of_cosine(-dot(axis, to_center) * inverse_distance);
    const float leaving = off_axis.less({spread_cosine, spread_sine}).less(extent).cosine;
    if (leaving < reach_cosine) return 0;
    if (is_zero(receiver.outlook.axis)) return nearness * leaving;
    const float arriving =
        Angle::of_cosine(dot(receiver.outlook.axis, to_center) * inverse_distance).less(extent).cosine;
    return nearness * leaving * receiver.outlook.weight(arriving);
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
  TWINRAY_HD LightWalk(Span<const LightNode> nodes, const Receiver& receiver, uint32_t all_choices, GoesLeft goes_left)
      : choices(all_choices) {
    for (uint32_t index = 0, lights = nodes.size() + 1; lights > 1 && choices > 0;) {
      const LightNode node = nodes[index];
      const uint32_t on_left = share(node.left.importance(receiver), node.right.importance(receiver));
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
TWINRAY_HD_SHARED LightWalk choose_leaf(Span<const LightNode> nodes, Receiver receiver, uint32_t choices,
                                        uint32_t choice) {
  return {nodes, receiver, choices, [&](const LightWalk& /*walk*/, uint32_t left_choices, uint32_t /*left_lights*/) {
            if (choice < left_choices) return true;
            choice -= left_choices;
            return false;
          }};
}

TWINRAY_HD_SHARED float chance_of_leaf(Span<const LightNode> nodes, Receiver receiver, uint32_t choices,
                                       uint32_t leaf) {
  const auto holds_leaf = [&](const LightWalk& walk, uint32_t /*left_choices*/, uint32_t left_lights) {
    return leaf < walk.leaf + left_lights;
  };
  return LightWalk(nodes, receiver, choices, holds_leaf).probability();
}

}  // namespace twinray::kernel
