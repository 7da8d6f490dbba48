#pragma once

#include "scene/medium.h"
#include "scene/scatterers.h"

namespace twinray {

struct Material {
  std::string name;
  Scatterer scatterer;
  Textured<Rgb> emission{Rgb(0)};  ///< Radiance, from the front.
  bool emits_both_sides = false;
  bool one_sided = false;  ///< Scatters nothing from behind.
  bool cull_back = false;  ///< The camera sees through it from behind. To all other rays it is whole.

  Textured<float> opacity{1};  ///< The chance that a ray meets the surface at all.
  float opacity_cutoff = 0;    ///< If above 0, the surface is all there where its opacity reaches this, and else not.

  std::optional<Texture> normal_map;
  Vec2 normal_strength{1};           ///< Green points up the image; a negative second number turns it down.
  bool normal_map_follows_v = true;  ///< If not, green is along cross(normal, U), even where the UVs are mirrored.
  Textured<float> bump{0};           ///< A height, in metres.

  std::optional<Medium> medium;  ///< Behind the front.
  uint32_t priority = 0;         ///< Above 0: where solids overlap, the one with the highest fills the space.

  static constexpr auto fields() {
    return std::tuple{Field{"emission", &Material::emission, non_negative, Quantity::color},
                      Field{"emits_both_sides", &Material::emits_both_sides},
                      Field{"one_sided", &Material::one_sided},
                      Field{"cull_back", &Material::cull_back},
                      Field{"opacity", &Material::opacity, unit_interval},
                      Field{"opacity_cutoff", &Material::opacity_cutoff, unit_interval},
                      Field{"normal_map", &Material::normal_map},
                      Field{"normal_strength", &Material::normal_strength, Range{-1000, 1000}, Quantity::size},
                      Field{"normal_map_follows_v", &Material::normal_map_follows_v},
                      Field{"bump", &Material::bump, Range{-1e9, 1e9}},
                      Field{"medium", &Material::medium},
                      Field{"priority", &Material::priority, Range{0, 255}}};
  }

  bool operator==(const Material&) const = default;
};

}  // namespace twinray
