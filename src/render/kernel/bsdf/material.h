#pragma once

#include "render/kernel/bsdf/conductor.h"
#include "render/kernel/bsdf/plastic.h"
#include "render/kernel/bsdf/principled.h"
#include "render/kernel/bsdf/thin_glass.h"
#include "render/kernel/data/scene_view.h"

namespace twinray::kernel {

/// Stands for one of two other materials, chosen afresh at every hit.
struct Mix {
  static constexpr KernelFeatures features = KernelFeatures::general_materials;

  TexturedValue<float> amount;  ///< The chance of the second.
  uint32_t first, second;

  void list_textures(auto list) const { list(amount); }
};

/// The kinds of BSDF. Each holds the parameters of a material, among them its `color`, and has these functions:
///
///   at(context)           its BSDF at one point, with the interface that bsdf_sample.h describes
///   list_textures(list)   calls list() with every parameter that may have a texture, for validate()
///   albedo(color)         optional: its value in the albedo AOV, if that is not its colour
///
/// One that has a constant `is_large` is not inlined, so that its code and registers do not slow the others.
using BsdfKinds = KindList<Diffuse, Conductor, Glass, ThinGlass, Plastic, Principled>;
using MaterialKinds = BsdfKinds::With<Mix>;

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

/// The parameters of one kind of BSDF, and all that the kinds have in common.
struct alignas(16) Material {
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

  uint32_t kind;  ///< An index into MaterialKinds.
  uint32_t flags;
  uint32_t volume;  ///< What lies behind its front, or 0.
  Precedence precedence;
  TexturedValue<Rgb> emission;
  MaterialKinds::Union parameters;
  MicrofacetParams finish;
  TexturedValue<float> opacity;
  float opacity_cutoff;
  NormalMap normal_map;
  TexturedValue<float> bump;
  float highlight_alpha;  ///< If above 0, all that it scatters is one highlight, no wider than that of such facets.

  TWINRAY_HD bool is(Flag flag) const { return (flags & flag) != 0; }
  TWINRAY_HD bool is_light() const { return is(emitting) && !is(unlit); }

  template <typename Kind>
  TWINRAY_HD bool holds() const {
    return kind == MaterialKinds::index_of<Kind>();
  }

  /// The material must hold this kind.
  template <typename Kind>
  TWINRAY_HD const Kind& get() const {
    return parameters.get<Kind>();
  }

  template <typename Kind>
  void set(const Kind& value) {
    kind = MaterialKinds::index_of<Kind>();
    parameters.set(value);
  }

  /// Returns use(bsdf) for the material's BSDF at a point. The material must not be a Mix.
  template <typename Context, typename Use>
  TWINRAY_HD auto with_bsdf(const Context& context, Use use) const {
    return BsdfKinds::dispatch<Context::features>(kind, [&]<typename Kind>(Kind /*tag*/) {
      if constexpr (requires { Kind::is_large; }) {
        return with_large_bsdf<Kind>(context, use);
      } else {
        return use(get<Kind>().at(context));
      }
    });
  }

 private:
  template <typename Kind, typename Context, typename Use>
  TWINRAY_HD_SHARED auto with_large_bsdf(Context context, Use use) const {
    return use(get<Kind>().at(context));
  }
};

TWINRAY_HD const Material& material_of(const SceneView& scene, const Hit& hit) {
  return scene.materials[scene.objects[scene.object_of(hit)].material];
}

}  // namespace twinray::kernel
