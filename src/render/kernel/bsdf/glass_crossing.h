#pragma once

#include "render/kernel/bsdf/material.h"

// Next-event estimation through glass. A shadow ray can find a light behind smooth glass wherever that leaves the
// light's direction as it was: behind thin walls and, for an infinite light, behind a pane, which is a solid with
// parallel faces. A path that was sampled from the BSDF finds the same light, and MIS weights the two. Both follow the
// glass with a GlassCrossing, so they agree on which light is shared.

namespace twinray::kernel {

/// The kinds of glass that a shadow ray passes, as bits of a mask.
namespace glass {
inline constexpr uint32_t thin_walls = 1;
inline constexpr uint32_t panes = 2;

/// Any smooth solid, as if it did not refract. This is an approximation, for lights that no path could ever hit.
inline constexpr uint32_t unbent_solids = 4;

/// Not a kind: passing a surface costs no bounce. That is for the same lights, where no path needs to agree.
inline constexpr uint32_t free_of_bounces = 8;
}  // namespace glass

/// Whether a shadow ray that passes these kinds of glass may pass a material.
TWINRAY_HD bool may_pass(uint32_t kinds, const Material& material) {
  return ((kinds & glass::thin_walls) != 0 && material.is(Material::clear_wall)) ||
         ((kinds & (glass::panes | glass::unbent_solids)) != 0 && material.is(Material::clear_solid));
}

/// The glass that a ray has crossed since the last vertex at which a light was sampled.
struct GlassCrossing {
  /// Faces count as parallel within this many radians. What they bend is then far less than the width of the sun.
  static constexpr float parallel_within = 0.002f;

  /// Inside a pane, the normal where the ray entered, times the IOR around the ray over that before the pane. It is
  /// zero outside.
  Vec3 pane_normal{0};

  /// The distance from that vertex. It is infinite behind a pane, which shifts a ray sideways.
  float distance = 0;

  TWINRAY_HD bool is_in_pane() const { return !is_zero(pane_normal); }

  /// Whether a face is parallel to the pane's. Normals are on the side that the ray comes from.
  TWINRAY_HD bool is_parallel(Vec3 normal) const {
    return length_squared(cross(normal, pane_normal)) < square(parallel_within) * length_squared(pane_normal);
  }

  /// Whether refraction at this face gives the ray back the direction that it had before the pane.
  TWINRAY_HD bool is_exit(Vec3 normal, float eta) const {
    return length_squared(multiply_add(pane_normal, eta, -normal)) < square(parallel_within);
  }

  /// Whether a specular reflection here keeps a ray within the pane.
  TWINRAY_HD bool stays_in_pane(const Material& material, Vec3 normal) const {
    return is_in_pane() && material.is(Material::clear_solid) && !material.is(Material::coated) && is_parallel(normal);
  }

  /// Follows a refraction at a solid. Returns whether the ray has entered a pane, gone on into its next layer, or left
  /// it unbent.
  TWINRAY_HD bool refract(Vec3 normal, float eta) {
    distance = infinity;
    if (!is_in_pane()) {
      pane_normal = normal * eta;
      return true;
    }
    const bool is_valid = is_parallel(normal) && dot(normal, pane_normal) > 0;
    pane_normal = is_exit(normal, eta) ? Vec3(0) : pane_normal * eta;
    return is_valid;
  }
};

}  // namespace twinray::kernel
