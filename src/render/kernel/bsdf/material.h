#pragma once

#include "render/kernel/bsdf/conductor.h"
#include "render/kernel/bsdf/disney.h"
#include "render/kernel/bsdf/hair.h"
#include "render/kernel/bsdf/layered.h"
#include "render/kernel/bsdf/plastic.h"
#include "render/kernel/bsdf/principled.h"
#include "render/kernel/bsdf/thin_glass.h"
#include "render/kernel/data/scene_view.h"
#include "render/kernel/textures/look_up.h"

namespace twinray::kernel {

/// Stands for one of two other materials, chosen afresh at every hit.
struct Mix {
  static constexpr KernelFeatures features = KernelFeatures::general_materials;

  TexturedValue<float> amount;  ///< The probability of choosing `second`.
  uint32_t first, second;

  void list_textures(auto list) const { list(amount); }
};

/// The kinds of BSDF. Each holds the parameters of a material, among them its `color`, and has these functions:
///
///   at(context)           its BSDF at one point, with the interface that bsdf_sample.h describes
///   list_textures(list)   calls list() with every parameter that may have a texture, for validate()
///   albedo(color)         optional: its value in the albedo AOV, if that is not its colour
///
/// One that has a constant `is_large` is not inlined on the CPU, so that its code does not slow the others. On the GPU
/// a call costs more than that, as it passes the context through memory.
using BsdfKinds = KindList<Diffuse, Conductor, Glass, ThinGlass, Plastic, Principled, Hair, Disney, Layered>;
using MaterialKinds = BsdfKinds::With<Mix>;

/// The roughness of a material's main lobes.
struct MicrofacetParams {
  TexturedValue<float> roughness;
  TexturedValue<float> anisotropy;
  /// The angle from U to the rougher direction, in turns, counter-clockwise in a texture.
  TexturedValue<float> rotation_turns;
  uint32_t direction_texture;  ///< May be `none`. Its red and green, as in a NormalMap, turn that direction further.
  Distribution distribution;
};

/// Decides which of two coincident surfaces a ray hits: the one that comes earlier in this list. So an area light or a
/// decal may lie in a wall, and a glass or a box of fog may stand on a floor.
enum class Precedence : uint32_t { emitter, cut_out, opaque, transmitting, null_surface };

/// The classes of BSDF for which path guiding keeps separate statistics.
enum class BsdfClass : uint32_t {
  matte,
  layered,
  rough_metal,
  directional,  ///< Shiny metal, and all that transmits. The guide does not choose its directions.
};

/// The parameters of one kind of BSDF, and all that the kinds have in common.
struct alignas(16) Material {
  enum Flag : uint32_t {
    specular = 1,  ///< It has only delta lobes, so next-event estimation is skipped.
    transmitting = 2,
    /// Light crosses it unchanged where the index of refraction is the same on both sides.
    null_if_index_matched = 4,
    emitting = 8,
    emitting_both_sides = 16,
    one_sided = 32,
    cut_out = 64,  ///< Its opacity may be below 1, so hits on it need the alpha test.
    normal_mapped = 128,
    bumped = 256,
    anisotropic = 512,
    multiple_scattering = 1024,  ///< It restores the energy of multiple scattering between microfacets.
    coated = 2048,               ///< It has a layer with a normal of its own.
    culled = 4096,               ///< Rays from the camera pass its back.
    camera_only = 1 << 14,       ///< All rays but the camera's pass it.
    /// Its emission lights nothing, and is seen only by paths that have been specular throughout.
    unlit = 1 << 15,
    by_side = 1 << 16,             ///< It is a Mix that uses `first` on the front side and `second` on the back.
    bump_scales = 1 << 17,         ///< The height of its bump map scales with the object.
    bump_clipped = 1 << 18,        ///< Its bump or normal map loses light; see bump_shadowing().
    bump_shadowed = 1 << 19,       ///< That loss includes the shadowing term for grazing angles.
    hidden_from_camera = 1 << 20,  ///< Rays from the camera pass both of its sides. It is `culled` too.
    light_only = 1 << 21,          ///< Its opacity is 0, but it emits as if it were 1.
    clear_wall = 1 << 22,          ///< It, or a part of its Mix, may be thin and smooth glass.
    clear_solid = 1 << 23,         ///< It, or a part of its Mix, may be the smooth boundary of a transparent solid.
    detailed_medium = 1 << 24,     ///< Each object that has it has its own volume; see volume_of().
    translucent = 1 << 25,         ///< What it transmits is blurred, however smooth it is.
    subsurface = 1 << 26,          ///< It, or a part of its Mix, has subsurface scattering.
    /// It has a medium, and an opacity below 1. Traversal takes it for opaque, and a ray that then fails the alpha
    /// test crosses it as it does a null surface.
    porous = 1 << 27,
  };

  static constexpr uint32_t class_shift = 30;  ///< The flags from this bit on hold bsdf_class().

  uint32_t kind;  ///< An index into MaterialKinds.
  uint32_t flags;
  uint32_t volume;  ///< The index of the Volume on its back side, or 0 if it has none.
  Precedence precedence;
  TexturedValue<Rgb> emission;
  MaterialKinds::Union parameters;
  MicrofacetParams microfacet;
  TexturedValue<float> opacity;
  float opacity_cutoff;
  NormalMap normal_map;
  TexturedValue<float> bump;
  float bump_strength;
  /// If above 0, the material reflects only one glossy highlight, whose microfacet alpha is at most this. The light
  /// tree uses it to favour the lights in that highlight.
  float highlight_alpha;
  float dispersion;  ///< 20 over the Abbe number.

  TWINRAY_HD bool is(Flag flag) const { return (flags & flag) != 0; }
  TWINRAY_HD BsdfClass bsdf_class() const { return static_cast<BsdfClass>(flags >> class_shift); }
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
      if constexpr (!inlines_large_bsdfs && requires { Kind::is_large; }) {
        return with_large_bsdf<Kind>(context, use);
      } else {
        return use(get<Kind>().at(context));
      }
    });
  }

 private:
#ifdef __CUDA_ARCH__
  static constexpr bool inlines_large_bsdfs = true;
#else
  static constexpr bool inlines_large_bsdfs = false;
#endif

  template <typename Kind, typename Context, typename Use>
  TWINRAY_HD_SHARED auto with_large_bsdf(Context context, Use use) const {
    return use(get<Kind>().at(context));
  }
};

TWINRAY_HD const Material& material_of(const SceneView& scene, const Hit& hit) {
  return scene.materials[scene.objects[scene.object_of(hit)].material];
}

/// The index of the Volume behind an object's surface, or 0 if it has none.
TWINRAY_HD uint32_t volume_of(const SceneView& scene, const Object& object, const Material& material) {
  const bool has_own = is_compiled(KernelFeatures::detailed_media) && material.is(Material::detailed_medium);
  return has_own ? scene.object_extras[object.id].volume : material.volume;
}

TWINRAY_HD uint32_t volume_of(const SceneView& scene, const Hit& hit) {
  return volume_of(scene, scene.objects[scene.object_of(hit)], material_of(scene, hit));
}

/// A material's value in the albedo AOV. The material must not be a Mix.
TWINRAY_HD Rgb albedo_at(const SceneView& scene, const Material& material, const SurfacePoint& point) {
  return BsdfKinds::dispatch(material.kind, [&]<typename Kind>(Kind /*tag*/) {
    const Kind& bsdf = material.get<Kind>();
    const Rgb color = min(value_at(scene, bsdf.color, point), Rgb(1));
    if constexpr (requires { &Kind::albedo; }) {
      return bsdf.albedo(color);
    } else {
      return color;
    }
  });
}

}  // namespace twinray::kernel
