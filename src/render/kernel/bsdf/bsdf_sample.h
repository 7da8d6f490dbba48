#pragma once

#include "base/math/vector.h"

// The interface of a BSDF, and of each of its lobes. A BSDF is constructed for one direction towards the viewer.
// Directions are unit vectors in the shading frame and point away from the surface; +Z is the shading normal on the
// viewer's side, whichever side of the surface that is.
//
//   BsdfEval evaluate(Vec3 to_light) const;                         leaves out specular (delta) lobes
//   BsdfSample sample_direction(Vec2 random, float choice) const;   see sample()
//   BsdfEval evaluate(Vec3 to_light, BsdfEval& excess) const;       optional; see BsdfQuery
//   SpecularParts specular() const;                                 optional; see specular_parts_of()
//   Rgb diffuse(Vec3 to_light) const;                               optional; the diffuse part of evaluate()
//   float importance() const;                                       roughly its albedo; 0 only if it scatters nothing

namespace twinray::kernel {

struct BsdfEval {
  Rgb value{0};   ///< The BSDF times the cosine at the light's direction.
  float pdf = 0;  ///< Per solid angle.
};

struct BsdfSample {
  Vec3 direction{0};
  Rgb weight{0};  ///< Value over pdf.
  float pdf = 0;  ///< Per solid angle; infinite for a specular direction, and 0 if nothing is scattered.
  float eta = 1;  ///< The index of refraction on the new side over that on the viewer's.
  bool awaits_evaluation = false;  ///< The weight and the pdf are still to be found.
  bool goes_under = false;         ///< The path goes on by a random walk under the surface. The pdf is then infinite.

  TWINRAY_HD static BsdfSample towards(Vec3 direction, float eta = 1) {
    return {.direction = direction, .eta = eta, .awaits_evaluation = true};
  }
};

/// What the specular (delta) lobes of a BSDF do with the light, apart from any that have a normal of their own.
struct SpecularParts {
  Rgb reflected{0};
  Rgb transmitted{0};  ///< The fraction of the energy, without the scaling of radiance by eta.
  float eta = 1;       ///< Of the transmission. It is 1 for a thin wall.
};

template <typename Lobe>
TWINRAY_HD SpecularParts specular_parts_of(const Lobe& lobe) {
  if constexpr (requires { lobe.specular(); }) {
    if (lobe.importance() > 0) return lobe.specular();
  }
  return {};
}

template <typename Lobe>
TWINRAY_HD Rgb diffuse_part_of(const Lobe& lobe, Vec3 to_light) {
  if constexpr (requires { lobe.diffuse(to_light); }) {
    if (lobe.importance() > 0) return lobe.diffuse(to_light);
  }
  return Rgb(0);
}

/// Samples a BSDF. One lobe proposes a direction, and then the whole BSDF is evaluated for it if need be. A `guided`
/// direction that is not zero takes the place of the proposal.
template <typename Bsdf>
TWINRAY_HD BsdfSample sample(const Bsdf& bsdf, Vec2 random, float choice, Vec3 guided = Vec3(0)) {
  const BsdfSample proposal = is_zero(guided) ? bsdf.sample_direction(random, choice) : BsdfSample::towards(guided);
  if (!proposal.awaits_evaluation) return proposal;
  const auto [value, pdf] = bsdf.evaluate(proposal.direction);
  if (!(pdf > 0x1p-100f)) return {};
  return {proposal.direction, value * (1 / pdf), pdf, proposal.eta};
}

/// What a bounce needs from a BSDF: its value for next-event estimation, and a sampled direction.
template <bool may_be_guided>
struct BsdfQuery {
  Vec3 to_light;  ///< Zero if there is no light to evaluate it for.
  Vec2 random;
  float choice;
  Vec3 guided;  ///< The direction that path guiding or a glass portal has chosen, or zero.

  struct BsdfResult {
    BsdfEval lit;
    BsdfSample scattered;
    float albedo;  ///< A rough estimate, for path guiding.
    /// What pbrt's estimator of a layered BSDF adds to `lit`, and the pdf that pbrt takes for that light's MIS weight.
    BsdfEval excess;
  };

  template <typename Bsdf>
  TWINRAY_HD BsdfResult operator()(const Bsdf& bsdf) const {
    BsdfEval excess;
    const BsdfEval lit = is_zero(to_light) ? BsdfEval{} : evaluate(bsdf, excess);
    return {lit, sample(bsdf, random, choice, may_be_guided ? guided : Vec3(0)), may_be_guided ? bsdf.importance() : 0,
            excess};
  }

  template <typename Bsdf>
  TWINRAY_HD BsdfEval evaluate(const Bsdf& bsdf, [[maybe_unused]] BsdfEval& excess) const {
    if constexpr (requires { bsdf.evaluate(to_light, excess); }) {
      return bsdf.evaluate(to_light, excess);
    } else {
      return bsdf.evaluate(to_light);
    }
  }
};

TWINRAY_HD Vec3 reflect(Vec3 direction) { return {-direction.x, -direction.y, direction.z}; }
TWINRAY_HD Vec3 reflect(Vec3 direction, Vec3 normal) {
  return multiply_add(normal, 2 * dot(normal, direction), -direction);
}

}  // namespace twinray::kernel
