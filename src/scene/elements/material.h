#pragma once

#include "scene/common/animation.h"
#include "scene/common/provenance.h"
#include "scene/elements/bsdf_params.h"
#include "scene/elements/medium.h"

namespace twinray {

/// What becomes of light that a normal map or a bump map would send through the geometric surface.
enum class BumpModel : uint8_t {
  conserving,  ///< The light is kept, by bending the shading normal back as far as is needed.
  clipped,     ///< The light is lost, as in Mitsuba 0.6.
  shadowed,    ///< The light is lost, and grazing light is dimmed too (Estevez et al., 2019), as in Mitsuba 3.9.
};

constexpr std::array<std::string_view, 3> names_of(BumpModel /*tag*/) { return {"conserving", "clipped", "shadowed"}; }

/// A surface's BSDF, together with its emission, ray visibility, opacity, normal and bump maps, and interior medium.
struct Material {
  std::string name;
  BsdfParams bsdf_params;
  Textured<Rgb> emission{Rgb(0)};  ///< The radiance emitted from the front face.
  bool emits_both_sides = false;
  bool unlit = false;          ///< The emission is seen, in mirrors and through glass too, but lights nothing.
  bool one_sided = false;      ///< The back face scatters no light.
  bool cull_back = false;      ///< Camera rays pass through the back face. All other rays hit it.
  bool camera_only = false;    ///< Only camera rays hit the surface.
  bool camera_visible = true;  ///< If false, camera rays pass through the surface. All other rays hit it.
  bool light_only = false;     ///< No ray hits the surface, but it lights the scene, as a point light does.

  Textured<float> opacity{1};  ///< The probability that a ray hits the surface (stochastic alpha).
  /// If above 0, an alpha test: the surface is opaque where its opacity reaches this, and absent elsewhere.
  float opacity_cutoff = 0;

  Boxed<Texture> normal_map;
  Vec2 normal_strength{1};  ///< Scales the map's X and Y. Green points up the image; a negative Y turns it down.
  bool normal_map_follows_v = true;  ///< If false, green is along cross(normal, U), even where UVs are mirrored.
  Textured<float> bump{0};           ///< The bump map's height, in metres.
  float bump_strength = 1;           ///< Blends from the normal without the bump map to the one with it.
  bool bump_scales = false;          ///< The height is in the shape's own units, and is scaled with it.
  BumpModel relief_model = BumpModel::conserving;

  /// Moves the vertices along their normals, by this many of the node's units times the texture less the midlevel.
  Textured<float> displacement{0};
  float displacement_midlevel = 0;

  std::optional<Medium> medium;  ///< The medium inside, which is behind the front face.
  /// For nested dielectrics, if above 0: where solids overlap, the highest priority fills the space.
  uint32_t priority = 0;

  SharedSamples<Material> animation;  ///< Scene::set_time() evaluates it.

  Origins origins;
  Provenance<std::vector<UnusedText>> missing_images;

  /// Whether the surface is the boundary of a volume that light can refract into.
  bool encloses_solid() const {
    return std::visit(
        [](const auto& kind) {
          if constexpr (requires { kind.encloses_solid(); }) {
            return kind.encloses_solid();
          } else {
            return false;
          }
        },
        bsdf_params);
  }

  static constexpr auto fields() {
    return std::tuple{Field{"emission", &Material::emission, non_negative, Quantity::color},
                      Field{"emits_both_sides", &Material::emits_both_sides},
                      Field{"unlit", &Material::unlit},
                      Field{"one_sided", &Material::one_sided},
                      Field{"cull_back", &Material::cull_back},
                      Field{"camera_only", &Material::camera_only},
                      Field{"camera_visible", &Material::camera_visible},
                      Field{"light_only", &Material::light_only},
                      Field{"opacity", &Material::opacity, unit_interval},
                      Field{"opacity_cutoff", &Material::opacity_cutoff, unit_interval},
                      Field{"normal_map", &Material::normal_map},
                      Field{"normal_strength", &Material::normal_strength, Range{-1000, 1000}, Quantity::size},
                      Field{"normal_map_follows_v", &Material::normal_map_follows_v},
                      Field{"bump", &Material::bump, Range{-1e9, 1e9}},
                      Field{"bump_strength", &Material::bump_strength, unit_interval},
                      Field{"bump_scales", &Material::bump_scales},
                      Field{"relief_model", &Material::relief_model},
                      Field{"displacement", &Material::displacement, Range{-1e9, 1e9}},
                      Field{"displacement_midlevel", &Material::displacement_midlevel, Range{-1e9, 1e9}},
                      Field{"medium", &Material::medium},
                      Field{"priority", &Material::priority, Range{0, 255}}};
  }

  bool operator==(const Material&) const = default;
};

}  // namespace twinray
