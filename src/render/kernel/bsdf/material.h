#pragma once

#include "render/kernel/bsdf/conductor.h"
#include "render/kernel/bsdf/plastic.h"
#include "render/kernel/bsdf/principled.h"
#include "render/kernel/bsdf/thin_glass.h"

namespace twinray::kernel {

/// Stands for one of two other materials, chosen afresh at every hit.
struct Mix {
  TexturedValue<float> amount;  ///< The chance of the second.
  uint32_t first, second;
};

/// The roughness of a material's main lobes.
struct MicrofacetParams {
  TexturedValue<float> roughness;
  TexturedValue<float> anisotropy;
  TexturedValue<float> turns;  ///< From U to the rougher direction, counter-clockwise in an image.
  uint32_t direction_texture;  ///< May be `none`. Its red and green, as in a NormalMap, turn that direction further.
  Distribution distribution;
};

/// Which of two surfaces in the same place a ray meets: the first in this list. So a lamp or a decal may lie in a wall,
/// and a glass or a box of fog may stand on a floor.
enum class Precedence : uint32_t { emitter, cut_out, opaque, transmitting, clear };

/// One kind of scattering, and all that the kinds have in common. Each kind has `at(site)`, which gives its BSDF.
struct alignas(16) Material {
  enum class Kind : uint32_t { diffuse, conductor, glass, thin_glass, plastic, principled, mix };
  static constexpr uint32_t kinds = static_cast<uint32_t>(Kind::mix) + 1;

  enum Flag : uint32_t {
    specular = 1,  ///< It scatters only into single directions, so lights are not sampled.
    transmitting = 2,
    clear = 4,  ///< Where the index of refraction does not change across it, it does nothing to light.
    emitting = 8,
    emitting_both_sides = 16,
    one_sided = 32,
    cut_out = 64,
    normal_mapped = 128,
    bumped = 256,
    anisotropic = 512,
    compensated = 1024,
    coated = 2048,          ///< It has a layer with a normal of its own.
    culled = 4096,          ///< Rays from the camera pass its back.
    front_only = 1 << 13,   ///< All rays pass its back.
    camera_only = 1 << 14,  ///< All rays but the camera's pass it.
    unlit = 1 << 15,        ///< Its emission is no light, and only paths that have been specular throughout see it.
    by_side = 1 << 16,      ///< A Mix whose first part is its front, and whose second is its back.
    bump_scales = 1 << 17,
    relief_clipped = 1 << 18,  ///< See relief_share().
    relief_shadowed = 1 << 19,
    hidden_from_camera = 1 << 20,  ///< Rays from the camera pass both of its sides. It is `culled` too.
    light_only = 1 << 21,          ///< Its opacity is 0, but it emits as if it were 1.
  };

  Kind kind;
  uint32_t flags;
  uint32_t volume;  ///< What lies behind its front, or 0.
  Precedence precedence;
  TexturedValue<Rgb> emission;
  union {
    Principled principled;  ///< The largest comes first, so that `Material{}` clears them all.
    Diffuse diffuse;
    Conductor conductor;
    Glass glass;
    ThinGlass thin_glass;
    Plastic plastic;
    Mix mix;
  };
  MicrofacetParams finish;
  TexturedValue<float> opacity;
  float opacity_cutoff;
  NormalMap normal_map;
  TexturedValue<float> bump;
  float highlight_alpha;  ///< If above 0, all that it scatters is one highlight, no wider than that of such facets.

  TWINRAY_HD bool is(Flag flag) const { return (flags & flag) != 0; }
  TWINRAY_HD bool is_light() const { return is(emitting) && !is(unlit); }

  /// Calls `use` with the BSDF. A Mix has none.
  template <typename ShadingContext, typename Use>
  TWINRAY_HD auto with_bsdf(const ShadingContext& context, Use use) const {
    if (kind == Kind::conductor) return use(conductor.at(context));
    if (kind == Kind::glass) return use(glass.at(context));
    if constexpr (ShadingContext::is_rich) {
      if (kind == Kind::thin_glass) return use(thin_glass.at(context));
      if (kind == Kind::plastic) return use(plastic.at(context));
      if (kind == Kind::principled) return with_principled(context, use);
    }
    return use(diffuse.at(context));
  }

 private:
  /// Apart, so that its registers and its code do not weigh on the other kinds.
  template <typename ShadingContext, typename Use>
  TWINRAY_HD_SHARED auto with_principled(ShadingContext context, Use use) const {
    return use(principled.at(context));
  }
};

}  // namespace twinray::kernel
