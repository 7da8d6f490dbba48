#pragma once

#include <array>

#include "base/math/scalar.h"

namespace twinray::kernel {

/// A mask of the parts of the path tracer that a scene uses. The integrator takes one as a template parameter, and
/// leaves out the code of every feature that is not in it, so a scene pays only for what it uses. A kernel with more
/// features than the scene needs gives the same bits.
enum class KernelFeatures : uint32_t {
  /// Untextured diffuse surfaces, mirrors and smooth glass, lit by a constant environment and by one sun, point light,
  /// triangle, quad or sphere.
  basic = 0,
  general_materials = 1 << 0,  ///< Textures, microfacets, bump maps, mixes and the layered BSDFs.
  general_lights = 1 << 1,     ///< Every other kind of light, and the choice among several.
  alpha_test = 1 << 2,         ///< Surfaces that some rays pass through.
  integrator_options =
      1 << 3,               ///< A transparent background, the firefly clamp, and sampling strategies other than MIS.
  path_history = 1 << 4,    ///< Rules that depend on a path's earlier bounces, hidden suns, and unscaled refraction.
  clipped_bump = 1 << 5,    ///< Bump and normal maps that lose light, as Mitsuba's do.
  absorbing_coat = 1 << 6,  ///< Plastic whose coat absorbs, as pbrt's does.
  extra_shapes = 1 << 7,    ///< Analytic shapes other than the sphere and the disk.
  media = 1 << 8,           ///< Participating media, and nested dielectrics.
  motion = 1 << 9,          ///< Motion blur.
  clear_glass = 1 << 10,    ///< Glass that shadow rays pass.
  guiding = 1 << 11,        ///< Path guiding, with learned Russian roulette.
  glass_portals = 1 << 12,  ///< Small lights behind slightly rough glass.
  /// A background, shadow catchers, holdouts, a node's visibility to rays, and the passes that divide the light.
  compositing = 1 << 13,
  lamps = 1 << 14,  ///< Area lights, points and spots with a radius or an IES profile, and lights with no shadows.

  detailed_media = 1 << 15,  ///< Media that have a grid, or that emit.
  curves = 1 << 16,
  special_bsdfs = 1 << 17,  ///< Hair, Disney's BSDF, pbrt's layered BSDF and diffuse transmission.
  subsurface = 1 << 18,
  dispersion = 1 << 19,
  texture_graphs = 1 << 20,
  projectors = 1 << 21,  ///< Spots with an image.

  // The unions for which kernels are compiled.
  common = general_materials | general_lights | alpha_test | integrator_options,
  common_glass = common | clear_glass,
  common_guided = common | guiding,
  common_interior = common | clear_glass | guiding,
  all_surfaces = common_interior | path_history | clipped_bump | absorbing_coat | extra_shapes | glass_portals,
  surfaces_in_motion = all_surfaces | motion,
  surfaces_and_media = all_surfaces | media,
  media_in_motion = surfaces_and_media | motion,
  product_shots = all_surfaces | compositing | lamps,
  standard = product_shots | media | motion,
  all_but_motion = product_shots | media | detailed_media | curves | special_bsdfs | subsurface | dispersion |
                   texture_graphs | projectors,
  all = all_but_motion | motion,
};

TWINRAY_HD constexpr KernelFeatures operator|(KernelFeatures a, KernelFeatures b) {
  return static_cast<KernelFeatures>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));
}

constexpr KernelFeatures& operator|=(KernelFeatures& mask, KernelFeatures more) { return mask = mask | more; }

/// Whether the mask has every one of the wanted features.
TWINRAY_HD constexpr bool has(KernelFeatures mask, KernelFeatures wanted) { return (mask | wanted) == mask; }

TWINRAY_HD constexpr KernelFeatures without(KernelFeatures mask, KernelFeatures unwanted) {
  return static_cast<KernelFeatures>(static_cast<uint32_t>(mask) & ~static_cast<uint32_t>(unwanted));
}

/// Whether a kernel with this mask has the code of the wanted features. Functions that all kernels share take no mask,
/// so the GPU's modules for standard scenes define TWINRAY_STANDARD_KERNELS, which takes the rest out of those too.
TWINRAY_HD constexpr bool is_compiled(KernelFeatures wanted, KernelFeatures mask = KernelFeatures::all) {
#if defined(__CUDA_ARCH__) && defined(TWINRAY_STANDARD_KERNELS)
  if (!has(KernelFeatures::standard, wanted)) return false;
#endif
  return has(mask, wanted);
}

/// The masks for which both devices compile kernels, fastest first. Each costs compile time, so the list is short.
inline constexpr std::array compiled_feature_sets{KernelFeatures::basic,
                                                  KernelFeatures::guiding,
                                                  KernelFeatures::common,
                                                  KernelFeatures::common_glass,
                                                  KernelFeatures::common_guided,
                                                  KernelFeatures::common_interior,
                                                  KernelFeatures::all_surfaces,
                                                  KernelFeatures::surfaces_in_motion,
                                                  KernelFeatures::surfaces_and_media,
                                                  KernelFeatures::media_in_motion,
                                                  KernelFeatures::product_shots,
                                                  KernelFeatures::standard,
                                                  KernelFeatures::all_but_motion,
                                                  KernelFeatures::all};

/// Returns visit(std::integral_constant<KernelFeatures, set>()) for the first compiled set that has the needed
/// features.
template <size_t index = 0>
auto with_compiled_set(KernelFeatures needed, auto visit) {
  constexpr KernelFeatures set = compiled_feature_sets[index];
  if constexpr (index + 1 < compiled_feature_sets.size()) {
    if (!has(set, needed)) return with_compiled_set<index + 1>(needed, visit);
  }
  return visit(std::integral_constant<KernelFeatures, set>());
}

inline KernelFeatures compiled_set_for(KernelFeatures needed) {
  return with_compiled_set(needed, [](auto set) { return set.value; });
}

}  // namespace twinray::kernel
