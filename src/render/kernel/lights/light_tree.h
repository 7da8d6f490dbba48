#pragma once

#include "base/math/bits.h"
#include "base/math/span.h"
#include "base/math/vector.h"

// The light tree (light BVH), with which next-event estimation chooses among many lights by their estimated
// contributions to a point (Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting",
// 2018).

namespace twinray::kernel {

/// The glossy lobe of a shiny metal: the directions from which it reflects most light to the viewer.
struct Highlight {
  Vec3 axis{0};
  /// The lobe falls to a quarter where the cosine to the axis is 1 - 1 / sharpness. It is 0 if there is no lobe.
  float sharpness = 0;

  /// The weight of light that arrives at this cosine to the axis. It has a floor, because a cluster is weighted by its
  /// nearest edge, which may overrate it greatly against other lights.
  TWINRAY_HD float weight(float cosine) const { return 1 / square(fma(1 - cosine, sharpness, 1.0f)) + 0.125f; }
};

/// From which directions a point receives light.
struct Receiver {
  Vec3 position;
  Vec3 normal{0};  ///< Light from behind this normal is ignored. It is zero if light comes from all sides.
  Highlight highlight{};
};

/// A bounding sphere and an orientation cone for a group of lights, like pbrt-v4's LightBounds.
struct alignas(16) LightCluster {
  Vec3 center;
  float radius;
  Vec3 axis;
  float intensity;      ///< The sum of the lights' peak intensities.
  float spread_cosine;  ///< The cosine of theta_o, the angle from the axis that bounds the lights' normals.
  float spread_sine;
  float reach_cosine;  ///< The cosine of theta_e, the further angle within which they emit.
  uint32_t size;       ///< The number of lights.

  /// An estimate of the irradiance, which is 0 only if there is none.
  TWINRAY_HD float importance(const Receiver& receiver) const {
    const Highlight& highlight = receiver.highlight;
    const Vec3 to_center = center - receiver.position;
    const float distance_squared = max(length_squared(to_center), 0x1p-60f);
    const float unoriented = intensity / max(distance_squared, square(radius) / 4);
    if (distance_squared <= square(radius)) return unoriented;

    const float inverse_distance = 1 / sqrt(distance_squared);
    const Angle extent = Angle::of_sine(radius * inverse_distance);
    const Angle off_axis = Angle::of_cosine(-dot(axis, to_center) * inverse_distance);
    const float emitter_cosine = off_axis.minus({spread_cosine, spread_sine}).minus(extent).cosine;
    if (emitter_cosine < reach_cosine) return 0;
    if (is_zero(receiver.normal)) return unoriented * emitter_cosine;
    const auto nearest_cosine = [&](Vec3 direction) {
      return Angle::of_cosine(dot(direction, to_center) * inverse_distance).minus(extent).cosine;
    };
    const float receiver_cosine = max(nearest_cosine(receiver.normal), 0.0f);
    return unoriented * emitter_cosine *
           (highlight.sharpness > 0 && receiver_cosine > 0 ? highlight.weight(nearest_cosine(highlight.axis))
                                                           : receiver_cosine);
  }

 private:
  struct Angle {
    float cosine, sine;

    TWINRAY_HD static Angle of_cosine(float cosine) { return {cosine, safe_sqrt(fma(-cosine, cosine, 1.0f))}; }
    TWINRAY_HD static Angle of_sine(float sine) { return {safe_sqrt(fma(-sine, sine, 1.0f)), sine}; }

    /// The difference of two angles, clamped at 0.
    TWINRAY_HD Angle minus(Angle other) const {
      if (cosine >= other.cosine) return {1, 0};
      return {fma(cosine, other.cosine, sine * other.sine), fma(sine, other.cosine, -cosine * other.sine)};
    }
  };
};

/// An inner node of the light tree. Nodes are in depth-first order, and a cluster of one light has no node.
struct LightNode {
  LightCluster left, right;
};

/// Descends the light tree with a number of "choices": values of a 32-bit random number. Each node divides them between
/// its children in whole numbers, so the count that is left at a light gives its probability exactly.
class LightTreeTraversal {
 public:
  uint32_t leaf = 0;  ///< The first of the lights that are left, in the order of the tree.
  uint32_t choices = ~0U;

  /// `goes_left(traversal, left_choices, left_lights)` decides at each node. The descent stops early, with no choices
  /// left, where neither child can light the receiver.
  template <typename GoesLeft>
  TWINRAY_HD LightTreeTraversal(Span<const LightNode> nodes, const Receiver& receiver, GoesLeft goes_left) {
    for (uint32_t index = 0, lights = nodes.size() + 1; lights > 1 && choices > 0;) {
      const LightNode node = nodes[index];
      const uint32_t on_left = choices_for_left(node.left.importance(receiver), node.right.importance(receiver));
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
  /// Returns the left child's part of the choices, given both importances. If both are 0, it also sets `choices` to 0.
  TWINRAY_HD uint32_t choices_for_left(float left, float right) {
    if (!(right > 0)) return choices = left > 0 ? choices : 0;
    const auto fraction = static_cast<uint32_t>(clamp(left / (left + right), 0.0f, 1 - unit_roundoff) * 0x1p32f);
    return static_cast<uint32_t>(uint64_t{choices} * fraction >> 32);
  }
};

/// Samples a light from the tree. `choice` is a uniform random number of 32 bits.
TWINRAY_HD_SHARED LightTreeTraversal choose_leaf(Span<const LightNode> nodes, Receiver receiver, uint32_t choice) {
  choice = min(choice, ~0U - 1);
  return {nodes, receiver,
          [&](const LightTreeTraversal& /*traversal*/, uint32_t left_choices, uint32_t /*left_lights*/) {
            if (choice < left_choices) return true;
            choice -= left_choices;
            return false;
          }};
}

/// The probability that choose_leaf() picks this leaf, for MIS.
TWINRAY_HD_SHARED float probability_of_leaf(Span<const LightNode> nodes, Receiver receiver, uint32_t leaf) {
  const auto holds_leaf = [&](const LightTreeTraversal& traversal, uint32_t /*left_choices*/, uint32_t left_lights) {
    return leaf < traversal.leaf + left_lights;
  };
  return LightTreeTraversal(nodes, receiver, holds_leaf).probability();
}

}  // namespace twinray::kernel
