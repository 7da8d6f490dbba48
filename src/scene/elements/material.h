#pragma once

#include "scene/common/provenance.h"
#include "scene/elements/bsdf_params.h"
#include "scene/elements/medium.h"

namespace twinray {

/// What becomes of light that a normal map or a bump would send through the true surface.
enum class ReliefModel : uint8_t {
  conserving,  ///< It is kept, by turning the normal back as far as is needed.
  clipped,     ///< It is lost, as in Mitsuba 0.6.
  shadowed,    ///< It is lost, and grazing light is dimmed too (Estevez et al., 2019), as in Mitsuba 3.9.
};

constexpr std::array<std::string_view, 3> names_of(ReliefModel /*tag*/) {
  return {"conserving", "clipped", "shadowed"};
}

struct Material {
  std::string name;
  BsdfParams bsdf_params;
  Textured<Rgb> emission{Rgb(0)};  ///< Radiance, from the front.
  bool emits_both_sides = false;
  bool unlit = false;          ///< The emission is seen, in mirrors and through glass too, but lights nothing.
  bool one_sided = false;      ///< Scatters nothing from behind.
  bool cull_back = false;      ///< The camera sees through it from behind. To all other rays it is whole.
  bool front_only = false;     ///< No ray meets it from behind.
  bool camera_only = false;    ///< No ray meets it but the camera's.
  bool camera_visible = true;  ///< If not, the camera sees through it. To all other rays it is whole.
  bool light_only = false;     ///< No ray meets it at all, but its emission lights the scene, as a point light's does.

  Textured<float> opacity{1};  ///< The chance that a ray meets the surface at all.
  float opacity_cutoff = 0;    ///< If above 0, the surface is all there where its opacity reaches this, and else not.

  std::optional<Texture> normal_map;
  Vec2 normal_strength{1};           ///< Green points up the image; a negative second number turns it down.
  bool normal_map_follows_v = true;  ///< If not, green is along cross(normal, U), even where the UVs are mirrored.
  Textured<float> bump{0};           ///< A height, in metres.
  bool bump_scales = false;          ///< The height is in the shape's own units, and is scaled with it.
  ReliefModel relief_model = ReliefModel::conserving;

  std::optional<Medium> medium;  ///< Behind the front.
  uint32_t priority = 0;         ///< Above 0: where solids overlap, the one with the highest fills the space.

  Origins origins;
  Provenance<std::vector<UnusedText>> missing_images;

  bool encloses_solid() const {
    const auto* glass = std::get_if<Dielectric>(&bsdf_params);
    const auto* principled = std::get_if<Principled>(&bsdf_params);
    return (glass != nullptr && !glass->thin) ||
           (principled != nullptr && !principled->thin && !principled->transmission.is_always(0));
  }

  static constexpr auto fields() {
    return std::tuple{Field{"emission", &Material::emission, non_negative, Quantity::color},
                      Field{"emits_both_sides", &Material::emits_both_sides},
                      Field{"unlit", &Material::unlit},
                      Field{"one_sided", &Material::one_sided},
                      Field{"cull_back", &Material::cull_back},
                      Field{"front_only", &Material::front_only},
                      Field{"camera_only", &Material::camera_only},
                      Field{"camera_visible", &Material::camera_visible},
                      Field{"light_only", &Material::light_only},
                      Field{"opacity", &Material::opacity, unit_interval},
                      Field{"opacity_cutoff", &Material::opacity_cutoff, unit_interval},
                      Field{"normal_map", &Material::normal_map},
                      Field{"normal_strength", &Material::normal_strength, Range{-1000, 1000}, Quantity::size},
                      Field{"normal_map_follows_v", &Material::normal_map_follows_v},
                      Field{"bump", &Material::bump, Range{-1e9, 1e9}},
                      Field{"bump_scales", &Material::bump_scales},
                      Field{"relief_model", &Material::relief_model},
                      Field{"medium", &Material::medium},
                      Field{"priority", &Material::priority, Range{0, 255}}};
  }

  bool operator==(const Material&) const = default;
};

}  // namespace twinray
